-- Draws counts and tints as extmarks.
local server = require("hotlens.server")

local M = {}

local namespace = vim.api.nvim_create_namespace("hotlens")
local shown = true

local function blend(over, under, opacity)
  local color = 0
  for _, place in ipairs({ 0x10000, 0x100, 1 }) do
    local a, b = math.floor(over / place) % 256, math.floor(under / place) % 256
    color = color + math.floor(a * opacity + b * (1 - opacity)) * place
  end
  return color
end

function M.define_highlights()
  local function define(name, look)
    vim.api.nvim_set_hl(0, "Hotlens" .. name, vim.tbl_extend("force", look, { default = true }))
  end
  local dark = vim.o.background == "dark"
  local background = vim.api.nvim_get_hl(0, { name = "Normal" }).bg or (dark and 0 or 0xffffff)
  for level, hue in ipairs({ 0xe8b339, 0xf0a030, 0xf98a2b, 0xfb6d2e, 0xff5238 }) do
    define("Line" .. level, { bg = blend(hue, background, 0.05 * level) })
    define(
      "Count" .. level,
      { fg = dark and hue or blend(hue, 0, 0.65), ctermfg = level >= 4 and 9 or 3, bold = level >= 4 }
    )
  end
  define("Count0", { link = "Comment" })
  define("NeverRan", { link = "DiagnosticInfo" })
  define("Unsure", { link = "NonText" })
  define("Filter", { link = "Search" })
  define("Heading", { link = "Title" })
  define("Note", { link = "Comment" })
  define("Linked", { link = "Special" })
  define("Better", { link = "Added" })
  define("Worse", { link = "Removed" })
end

local trends = { better = "HotlensBetter", worse = "HotlensWorse" }
local states = { zero = "HotlensNeverRan", stale = "HotlensUnsure", unknown = "HotlensUnsure" }

local function mark_of(line)
  local count = { line.display, states[line.state] or "HotlensCount" .. line.level }
  local trend = line.change and trends[line.change.trend]
  return {
    virt_text = { { " " }, count, trend and { " " .. line.change.label, trend } or nil },
    hl_mode = "combine",
    line_hl_group = line.level > 0 and line.state ~= "stale" and "HotlensLine" .. line.level or nil,
    -- A deleted line takes its count with it, rather than leave it to a neighbour.
    invalidate = true,
    strict = false,
  }
end

local filter_namespace = vim.api.nvim_create_namespace("hotlens.filter")

--- Keeps an active filter in sight, on the first line of each window.
function M.show_filters()
  local windows = vim.api.nvim_list_wins()
  for _, window in ipairs(windows) do
    vim.api.nvim_buf_clear_namespace(vim.api.nvim_win_get_buf(window), filter_namespace, 0, -1)
  end
  for _, window in ipairs(windows) do
    local buffer = vim.api.nvim_win_get_buf(window)
    local filter = vim.b[buffer].hotlens_filter
    if filter then
      vim.api.nvim_buf_set_extmark(buffer, filter_namespace, vim.fn.line("w0", window) - 1, 0, {
        virt_text = { { " only " .. filter .. " ", "HotlensFilter" } },
        virt_text_pos = "right_align",
      })
    end
  end
end

local function draw(buffer, heat)
  heat = shown and heat or { lines = {} }
  vim.b[buffer].hotlens_filter = heat.filter
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for _, line in ipairs(heat.lines) do
    vim.api.nvim_buf_set_extmark(buffer, namespace, line.line, 0, mark_of(line))
  end
  M.show_filters()
end

function M.refresh(buffer)
  local client = server.client(buffer)
  if not client then
    return draw(buffer)
  end
  local params = { textDocument = vim.lsp.util.make_text_document_params(buffer), cost = "selected" }
  local version = vim.lsp.util.buf_versions[buffer]
  client:request("hotlens/heat", params, function(_, heat)
    -- After a later edit, another request follows.
    if vim.api.nvim_buf_is_loaded(buffer) and version == vim.lsp.util.buf_versions[buffer] then
      draw(buffer, heat)
    end
  end, buffer)
end

--- Called whenever Neovim has told any server of a change to the buffer.
function M.follow_edit(buffer)
  if vim.b[buffer].hotlens_tick ~= vim.b[buffer].changedtick then
    vim.b[buffer].hotlens_tick = vim.b[buffer].changedtick
    M.refresh(buffer)
  end
end

--- Hidden buffers are refreshed when they enter a window.
function M.refresh_all()
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    M.refresh(vim.api.nvim_win_get_buf(window))
  end
end

function M.toggle()
  shown = not shown
  M.refresh_all()
end

return M

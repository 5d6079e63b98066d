-- A function's instructions, in a window beside its source. The cursor is linked both ways.
local server = require("hotlens.server")

local M = {}

local namespace = vim.api.nvim_create_namespace("hotlens.assembly")
local link_namespace = vim.api.nvim_create_namespace("hotlens.assembly.link")
local typing_pause_ms = 250

--- The one view: its buffer, the URI of the source that it was opened from, and the server's latest listing.
---@type { buffer: integer, source: string, listing: table, paths: string[], request: table? }?
local view

--- The buffers that have marks of the link.
local linked = {}

local function ask(client, source, params, receive)
  params.textDocument, params.syntax = { uri = source }, server.options.assembly_syntax
  client:request("hotlens/assembly", params, function(failure, listing)
    if failure then
      return vim.notify("hotlens: " .. failure.message, vim.log.levels.WARN)
    end
    receive(listing)
  end)
end

local function sources_of(row)
  return (view.listing.rows[row] or {}).sources or {}
end

--- The rows that a source line leads to, and the hottest of them. All count from 1.
local function rows_of(path, line)
  local rows, hottest, most = {}, nil, -1
  for n, row in ipairs(view.listing.rows) do
    for _, source in ipairs(row.sources or {}) do
      if source.line + 1 == line and view.paths[source.file + 1] == path then
        table.insert(rows, n)
        if (row.share or 0) > most then
          hottest, most = n, row.share or 0
        end
        break
      end
    end
  end
  return rows, hottest
end

local function window_of(path)
  return vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(window)
    return vim.api.nvim_buf_get_name(vim.api.nvim_win_get_buf(window)) == path
  end)
end

local function mark(window, lines, cursor)
  local buffer = vim.api.nvim_win_get_buf(window)
  linked[buffer] = true
  for _, line in ipairs(lines) do
    local look =
      { sign_text = "▌", sign_hl_group = "HotlensLinked", number_hl_group = "HotlensLinked", strict = false }
    vim.api.nvim_buf_set_extmark(buffer, link_namespace, line - 1, 0, look)
  end
  if cursor then
    vim.api.nvim_win_set_cursor(window, { math.min(cursor, vim.api.nvim_buf_line_count(buffer)), 0 })
  end
end

--- Marks what belongs to the line at the cursor on the other side, and may move that side's cursor there.
local function link(move)
  for buffer in pairs(linked) do
    if vim.api.nvim_buf_is_valid(buffer) then
      vim.api.nvim_buf_clear_namespace(buffer, link_namespace, 0, -1)
    end
  end
  linked = {}
  local view_window = view and vim.fn.bufwinid(view.buffer) or -1
  if view_window == vim.api.nvim_get_current_win() then
    for _, source in ipairs(sources_of(vim.fn.line("."))) do
      local window = window_of(view.paths[source.file + 1])
      if window and not linked[vim.api.nvim_win_get_buf(window)] then
        mark(window, { source.line + 1 }, move and source.line + 1)
      end
    end
  elseif view_window ~= -1 then
    local rows, hottest = rows_of(vim.api.nvim_buf_get_name(0), vim.fn.line("."))
    mark(view_window, rows, move and hottest)
  end
end

local function draw(listing)
  listing["function"] = listing["function"] or view.listing["function"]
  view.listing, view.paths = listing, vim.tbl_map(vim.uri_to_fname, listing.files)
  local lines = vim.tbl_map(function(row)
    return row.text .. (row.note or "")
  end, listing.rows)
  vim.api.nvim_buf_clear_namespace(view.buffer, namespace, 0, -1)
  vim.bo[view.buffer].modifiable = true
  vim.api.nvim_buf_set_lines(view.buffer, 0, -1, false, lines)
  vim.bo[view.buffer].modifiable = false
  for n, row in ipairs(listing.rows) do
    vim.api.nvim_buf_set_extmark(view.buffer, namespace, n - 1, row.heading and 0 or #row.text, {
      end_col = #lines[n],
      hl_group = row.heading and "HotlensHeading" or "HotlensNote",
      line_hl_group = row.level and "HotlensLine" .. row.level,
    })
  end
  link(false)
end

local function refresh()
  if not view then
    return
  end
  local client, request = server.client(), {}
  view.request = request
  if not client then
    return draw({ rows = { { text = "The hotlens server is not running." } }, files = {} })
  end
  ask(client, view.source, { ["function"] = view.listing["function"] }, function(listing)
    return view and view.request == request and draw(listing)
  end)
end

local function visit_source()
  local source = sources_of(vim.fn.line("."))[1]
  if source then
    local path = view.paths[source.file + 1]
    if window_of(path) then
      vim.api.nvim_set_current_win(window_of(path))
    else
      vim.cmd(vim.fn.winnr("#") > 0 and "wincmd p" or "vertical new")
    end
    local start = { line = source.line, character = 0 }
    vim.lsp.util.show_document({ uri = vim.uri_from_fname(path), range = { start = start, ["end"] = start } }, "utf-16")
  end
end

--- Returns the view's buffer, whose autocommands end with it.
local function create_buffer()
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, "hotlens://assembly")
  vim.bo[buffer].bufhidden, vim.bo[buffer].undolevels = "wipe", -1
  vim.bo[buffer].filetype = "hotlens-assembly"
  vim.keymap.set("n", "<CR>", visit_source, { buffer = buffer, desc = "Go to the instruction's source" })
  vim.keymap.set("n", "q", "<C-w>q", { buffer = buffer, desc = "Close the assembly" })

  local group, pause = vim.api.nvim_create_augroup("hotlens.assembly", {}), assert(vim.uv.new_timer())
  local function on(events, options, callback)
    vim.api.nvim_create_autocmd(events, vim.tbl_extend("error", options, { group = group, callback = callback }))
  end
  -- Entering a window, or moving along a line, leaves the other side where it is.
  local window, line = vim.api.nvim_get_current_win(), vim.fn.line(".")
  on({ "CursorMoved", "CursorMovedI", "WinEnter" }, {}, function()
    local moved = window == vim.api.nvim_get_current_win() and line ~= vim.fn.line(".")
    window, line = vim.api.nvim_get_current_win(), vim.fn.line(".")
    link(moved)
  end)
  on("User", { pattern = "HotlensUpdate" }, refresh)
  on("LspNotify", {}, function(event)
    if vim.list_contains(view.paths, vim.api.nvim_buf_get_name(event.buf)) then
      pause:start(typing_pause_ms, 0, vim.schedule_wrap(refresh))
    end
  end)
  on("BufWipeout", { buffer = buffer }, function()
    view = nil
    pause:close()
    vim.api.nvim_del_augroup_by_id(group)
    link(false)
  end)
  return buffer
end

local function open(source, listing)
  view = { buffer = view and view.buffer or create_buffer(), source = source, listing = listing, paths = {} }
  local window = vim.fn.bufwinid(view.buffer)
  if window == -1 then
    window = vim.api.nvim_open_win(view.buffer, false, { split = "right", style = "minimal" })
    local options = vim.wo[window][0]
    options.wrap, options.signcolumn = false, "yes:1"
  end
  draw(listing)
  vim.api.nvim_win_call(window, function()
    vim.cmd(("normal! %dG0zz"):format(listing.start + 1))
  end)
end

--- Shows the function that holds a line, which counts from 0. If several do, the user picks one.
function M.show(client, source, line, chosen)
  ask(client, source, { line = line, ["function"] = chosen }, function(listing)
    if listing.problem then
      vim.notify("hotlens: " .. listing.problem, vim.log.levels.WARN)
    elseif listing.choices then
      local function describe(option)
        return option.label .. "  " .. option.detail
      end
      vim.ui.select(
        listing.choices.options,
        { prompt = listing.choices.prompt, format_item = describe },
        function(option)
          return option and M.show(client, source, line, option.value)
        end
      )
    else
      open(source, listing)
    end
  end)
end

return M

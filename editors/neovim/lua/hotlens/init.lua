-- Profile counts on source lines, beside the buffer's main language server.
local assembly = require("hotlens.assembly")
local heat = require("hotlens.heat")
local server = require("hotlens.server")

local M = {}

---@class hotlens.Options
---@field cmd? string[] How to start the server.
---@field filetypes? string[] Those that start it. Profiles that it has found need none.
---@field assembly_syntax? "intel"|"att" How x86-64 instructions are written.
---@field settings? table The server's settings; they win over .hotlens.toml.

---@param options? hotlens.Options
function M.setup(options)
  server.options = vim.tbl_extend("force", server.options, options or {})
  heat.define_highlights()
  vim.lsp.commands["hotlens.showAssembly"] = function(lens, context)
    assembly.show(vim.lsp.get_client_by_id(context.client_id), unpack(lens.arguments))
  end

  local group = vim.api.nvim_create_augroup("hotlens", {})
  local function on(events, pattern, callback)
    vim.api.nvim_create_autocmd(events, {
      group = group,
      pattern = pattern,
      callback = function(event)
        callback(event.buf)
      end,
    })
  end
  on({ "FileType", "BufReadPost" }, "*", server.attach)
  on({ "LspAttach", "BufWinEnter" }, "*", heat.refresh)
  on("LspNotify", "*", heat.follow_edit)
  on("WinScrolled", "*", heat.show_filters)
  on("ColorScheme", "*", heat.define_highlights)
  on("User", "HotlensUpdate", heat.refresh_all)

  server.attach_all()
end

return M

-- Records a program from Neovim, in a copy of its folder. editors/test runs it.
local server = require("hotlens.server")

local function await(what, holds)
  assert(vim.wait(60000, holds, 20), "there is no " .. what)
end

local function count_at(line)
  local namespace = vim.api.nvim_create_namespace("hotlens")
  local mark = vim.api.nvim_buf_get_extmarks(0, namespace, { line - 1, 0 }, { line - 1, -1 }, { details = true })[1]
  return mark and mark[4].virt_text[2][1] or ""
end

local function steps()
  require("hotlens").setup()
  vim.cmd("silent edit busy.c")
  await("folder", function()
    return server.folders[1] ~= nil
  end)

  vim.ui.select = function(commands, _, choose)
    assert(vim.deep_equal(commands, { "./busy" }), vim.inspect(commands))
    choose(commands[1])
  end
  vim.cmd("Hotlens record")
  await("count on the costly line", function()
    return count_at(8):find("[1-9]") ~= nil and server.folders[1].selection ~= nil
  end)
  io.stdout:write("ok  records a program\n")

  -- The recording is read again for its addresses, after an edit that the binary knows nothing of.
  vim.api.nvim_buf_set_lines(0, 0, 0, false, { "// one" })
  vim.cmd("silent write | 9")
  vim.cmd("Hotlens assembly")
  await("assembly of the costly line", function()
    local view = vim.fn.bufnr("hotlens://assembly")
    return view > 0 and table.concat(vim.fn.getbufline(view, 1, "$")):find("busy%.c:9  for %(.*0x19660d") ~= nil
  end)
  vim.cmd("silent undo | silent write")
  io.stdout:write("ok  shows the assembly of a recording\n")

  vim.cmd("Hotlens again")
  await("comparison", function()
    return vim.endswith(vim.tbl_get(server.folders[1], "baseline", 1) or "", "/hotlens.pprof.old")
  end)
  io.stdout:write("ok  compares when it records again\n")
end

vim.schedule(function()
  local ok, failure = xpcall(steps, debug.traceback)
  io.stderr:write(ok and "" or failure .. "\n")
  vim.cmd(ok and "qall!" or "cquit")
end)

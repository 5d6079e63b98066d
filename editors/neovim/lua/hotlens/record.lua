-- Runs hotlens record in a terminal window, and shows the profile when it ends.
local server = require("hotlens.server")

local M = {}

--- The last command in each project, by its directory.
local last = {}

--- The projects that are comparing with their previous run, as a set.
local comparing = {}

local terminal

local function modified(path)
  local stat = vim.uv.fs_stat(path)
  return stat and stat.mtime
end

local function show(directory, profile, compare)
  local selection = { profiles = { profile }, metric = vim.NIL }
  compare = compare and modified(profile .. ".old") ~= nil
  -- The run before a new command may be of another program.
  if compare or comparing[directory] then
    selection.baseline = compare and profile .. ".old" or vim.NIL
  end
  comparing[directory] = compare
  local client = server.client()
  if client then
    client:request("hotlens/select", { folder = vim.uri_from_fname(profile), selection = selection }, server.did_reload)
  end
end

local function run(directory, command, compare)
  if terminal and vim.api.nvim_buf_is_valid(terminal) then
    if vim.fn.jobwait({ vim.bo[terminal].channel }, 0)[1] == -1 then
      return vim.notify("hotlens: a recording is still running", vim.log.levels.WARN)
    end
    vim.api.nvim_buf_delete(terminal, { force = true })
  end
  last[directory] = command
  local profile = vim.fs.joinpath(directory, "hotlens.pprof")
  local before = modified(profile)
  vim.cmd("botright 15new")
  terminal = vim.api.nvim_get_current_buf()
  vim.fn.jobstart({ "/bin/sh", "-c", 'exec "$0" record ' .. command, vim.fn.exepath(server.options.cmd[1]) }, {
    term = true,
    cwd = directory,
    on_exit = function()
      -- The exit status is the program's, and one that fails leaves a profile too.
      if not vim.deep_equal(modified(profile), before) then
        show(directory, profile, compare)
      end
    end,
  })
  vim.cmd("normal! G") -- so that the window follows the output
  vim.cmd.wincmd("p")
end

local function programs(client)
  local found = server.ask(client, "hotlens/programs", { folder = vim.uri_from_bufnr(0) })
  if not found then
    vim.notify("hotlens: open a file of the project first", vim.log.levels.WARN)
  end
  return found
end

local function pick(found)
  local previous = last[found.directory]
  local commands = vim.list.unique(vim.list_extend({ previous }, found.commands))
  if #commands == 0 then
    return vim.notify("hotlens: the project has no program. Build one, or run :Hotlens record COMMAND")
  end
  vim.ui.select(commands, { prompt = "Program to profile" }, function(command)
    return command and run(found.directory, command, false)
  end)
end

--- Records a shell command, which may start with --wall or --exact. With none, the user picks a program.
function M.program(client, command)
  local found = programs(client)
  if found and command ~= "" then
    run(found.directory, command, false)
  elseif found then
    pick(found)
  end
end

--- Records the last command again, and compares with its run.
function M.again(client)
  local found = programs(client)
  if found and last[found.directory] then
    run(found.directory, last[found.directory], true)
  elseif found then
    pick(found)
  end
end

return M

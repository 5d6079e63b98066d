-- The subcommands of :Hotlens.
local heat = require("hotlens.heat")
local server = require("hotlens.server")

local M = {}

local function with_client(action)
  return function(argument)
    local client = server.client()
    if not client then
      return vim.notify(
        server.failure or "hotlens: no server is running. Open a source file first",
        vim.log.levels.WARN
      )
    end
    action(client, argument)
  end
end

local function quickfix_item(hot)
  return {
    filename = hot.location and vim.uri_to_fname(hot.location.uri),
    lnum = hot.location and hot.location.range.start.line + 1,
    text = hot.row,
  }
end

local function list(kind)
  return with_client(function(client)
    local hotspots = server.ask(client, "hotlens/hotspots", { folder = vim.uri_from_bufnr(0) })
    local items = vim.tbl_map(quickfix_item, hotspots and hotspots[kind] or {})
    if #items == 0 then
      return vim.notify("hotlens: no counts. :checkhealth hotlens says why", vim.log.levels.WARN)
    end
    vim.fn.setqflist({}, " ", { title = "Hottest " .. kind, items = items })
    vim.cmd.copen()
  end)
end

--- With no argument, the choice is left to the settings again.
local function choose(key, convert)
  return with_client(function(client, argument)
    local selection = { [key] = argument == "" and vim.NIL or convert(argument) }
    client:request("hotlens/select", { folder = vim.uri_from_bufnr(0), selection = selection }, server.did_reload)
  end)
end

local function profile_path(argument)
  local is_word = argument == "previous" or argument == "none" or argument:find("://")
  return is_word and argument or vim.fn.fnamemodify(argument, ":p")
end

local commands = {
  hotspots = list("lines"),
  functions = list("functions"),
  profile = choose("profiles", function(argument)
    return { profile_path(argument) }
  end),
  baseline = choose("baseline", profile_path),
  metric = choose("metric", tostring),
  reload = with_client(function(client)
    server.ask(client, "hotlens/reload")
  end),
  restart = server.restart,
  toggle = heat.toggle,
}

local names = vim.fn.sort(vim.tbl_keys(commands))

function M.run(words)
  local name, argument = vim.trim(words):match("^(%S+)%s*(.*)$")
  if not commands[name] then
    return vim.notify(("hotlens: no command %s. Try %s"):format(name, table.concat(names, ", ")), vim.log.levels.ERROR)
  end
  commands[name](argument)
end

function M.complete(lead, line)
  local name = line:match("^%s*%S+%s+(%S+)%s")
  if name then
    return (name == "profile" or name == "baseline") and vim.fn.getcompletion(lead, "file") or {}
  end
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, lead)
  end, names)
end

return M

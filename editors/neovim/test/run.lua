-- Drives the plugin beside clangd, in a copy of the example. editors/test runs it.
local runs = vim.env.HOTLENS_RUNS

local messages = {}
vim.notify = function(message)
  table.insert(messages, message)
end

local function await(expected, read)
  local function same()
    return vim.deep_equal(read(), expected)
  end
  if not vim.wait(60000, same, 20) then
    error(("expected %s, got %s"):format(vim.inspect(expected), vim.inspect(read())), 2)
  end
end

local function await_text(part, read)
  await(part, function()
    local text = read()
    return text:find(part, 1, true) and part or text
  end)
end

--- The true counts of table.c in short, by line.
local function truth(run, shift)
  local labels = {}
  for row in io.lines(("%s/%s/counts.tsv"):format(runs, run)) do
    local file, line, _, label = unpack(vim.split(row, "\t"))
    if file == "table.c" then
      labels[tonumber(line) + (shift or 0)] = label
    end
  end
  return labels
end

local function marks()
  local by_line = {}
  local namespace = vim.api.nvim_create_namespace("hotlens")
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true })) do
    by_line[mark[2] + 1] = mark[4]
  end
  return by_line
end

local function counts()
  local labels = {}
  for line, mark in pairs(marks()) do
    local label = mark.virt_text[2][1]
    labels[line] = label:find("[1-9]") and label or nil
  end
  return labels
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

local function go_to(text)
  return assert(vim.fn.search("\\V" .. text, "cw") > 0, text) and vim.fn.line(".")
end

local function place()
  return { vim.fn.expand("%:t"), vim.fn.line(".") }
end

local function health()
  vim.cmd("silent checkhealth hotlens")
  await("checkhealth", function()
    return vim.bo.filetype
  end)
  local text = text_of(0)
  vim.cmd.bwipeout()
  return text
end

local function step(name, run)
  run()
  io.stdout:write("ok  ", name, "\n")
end

local function steps()
  step("a missing server gives one message", function()
    require("hotlens").setup({ cmd = { "no-such-hotlens", "serve" } })
    vim.lsp.config("clangd", { cmd = { "clangd", "--background-index=0" }, filetypes = { "c" } })
    vim.lsp.enable("clangd")
    vim.cmd("silent edit main.c | silent edit table.c")
    assert(
      #messages == 1 and messages[1]:find("no%-such%-hotlens was not found.*:Hotlens restart"),
      vim.inspect(messages)
    )
    assert(health():find("ERROR no-such-hotlens was not found", 1, true))
    messages = {}
  end)

  local search = go_to("strcmp(")

  --- The comparison is called as often as its line runs.
  local function call_of_strcmp(run)
    local counts_file = ("%s/%s/counts.tsv"):format(runs, run)
    return vim.fn.system({ "awk", '$1 == "table.c" && $2 == ' .. search .. ' { printf " %s call", $3 }', counts_file })
  end

  local function assembly()
    local buffer = vim.fn.bufnr("hotlens://assembly")
    return buffer > 0 and text_of(buffer) or ""
  end

  local function assembly_calls()
    local count = assembly():match("([%d,]+) +%x+ [^\n]*call [^\n]*<strcmp")
    return count and (" %s call"):format((count:gsub(",", ""))) or assembly()
  end

  step("counts and tints", function()
    require("hotlens").setup({ cmd = { "hotlens", "serve" } })
    vim.cmd("Hotlens restart")
    await(truth("first"), counts)
    assert(vim.api.nvim_get_hl(0, { name = marks()[search].line_hl_group }).bg)
  end)

  step("one hover holds clangd's answer and ours", function()
    await(1, function()
      return #vim.lsp.get_clients({ name = "clangd", bufnr = 0 })
    end)
    vim.lsp.buf.hover()
    local function hover()
      local window = vim.b.lsp_floating_preview
      return window and text_of(vim.api.nvim_win_get_buf(window)):gsub(",", "") or ""
    end
    await_text("const char *", hover)
    await_text(
      vim.fn.system({ "awk", '$1 == "table.c" && $2 == ' .. search .. " { printf $3 }", runs .. "/first/counts.tsv" }),
      hover
    )
    vim.cmd("fclose!")
  end)

  step("counts follow an edit, and a changed line is stale", function()
    vim.api.nvim_buf_set_lines(0, 0, 0, false, { "// one", "// two" })
    vim.api.nvim_buf_set_text(0, search + 1, 0, search + 1, 0, { "if (v)" })
    local expected = truth("first", 2)
    expected[search + 2] = "~" .. expected[search + 2]
    await(expected, counts)
    vim.cmd("silent undo 0")
    await(truth("first"), counts)
  end)

  step("the quickfix list leads to the hottest function", function()
    local declaration = go_to("*find_visitor(")
    vim.cmd("Hotlens functions")
    vim.cmd("silent cfirst | cclose")
    await({ "table.c", declaration }, place)
  end)

  step("a profile entry leads to its source", function()
    local declaration = vim.fn.line(".")
    vim.cmd("silent edit visitors.fdata")
    go_to("find_visitor 0 ")
    vim.lsp.buf.definition()
    await({ "table.c", declaration }, place)
  end)

  step("the assembly is linked with the source, and follows an edit", function()
    local function move(line)
      vim.api.nvim_win_set_cursor(0, { line, 0 })
      vim.cmd("doautocmd <nomodeline> CursorMoved")
    end
    move(search)
    vim.cmd("Hotlens assembly")
    await_text(("table.c:%d  if (strcmp("):format(search), assembly)
    await_text(call_of_strcmp("first"), assembly_calls)

    local source, view = vim.fn.win_getid(), vim.fn.bufwinid("hotlens://assembly")
    local function is_on(line)
      local above = vim.api.nvim_buf_get_lines(vim.fn.winbufnr(view), 0, vim.fn.line(".", view), true)
      return table.concat(above):match(".*table%.c:(%d+)") == tostring(line)
    end
    assert(is_on(search))
    local sum = go_to("sum += ")
    move(sum)
    assert(is_on(sum))

    vim.api.nvim_buf_set_lines(0, 0, 0, false, { "// one" })
    await_text(("table.c:%d  if (strcmp("):format(search + 1), assembly)
    vim.api.nvim_set_current_win(view)
    move(go_to("<strcmp"))
    assert(vim.fn.line(".", source) == search + 1)
    vim.cmd.normal(vim.keycode("<CR>"))
    await({ "table.c", search + 1 }, place)
    vim.cmd("silent undo 0")
  end)

  step("a new profile shows by itself", function()
    assert(vim.uv.fs_copyfile(runs .. "/second/visitors.fdata", "../draft"))
    assert(vim.uv.fs_rename("../draft", "visitors.fdata"))
    await(truth("second"), counts)
    await_text(call_of_strcmp("second"), assembly_calls)
    vim.cmd("silent bwipeout hotlens://assembly")
  end)

  step("a baseline marks what got better", function()
    vim.cmd("Hotlens baseline " .. runs .. "/first/visitors.fdata")
    await("HotlensBetter", function()
      return vim.tbl_get(marks(), search, "virt_text", 3, 2)
    end)
  end)

  step("checkhealth names the profile", function()
    local text = health()
    assert(text:find("OK [^\n]*visitors%.fdata") and not text:find("ERROR"), text)
  end)

  step("a crash gives one message, and a restart brings the counts back", function()
    for _, pid in ipairs(vim.api.nvim_get_proc_children(vim.fn.getpid())) do
      if vim.api.nvim_get_proc(pid).name == "hotlens" then
        vim.uv.kill(pid, "sigkill")
      end
    end
    await({}, counts)
    vim.cmd("Hotlens restart")
    await(truth("second"), counts)
    local function trend()
      return vim.tbl_get(marks(), search, "virt_text", 3, 2)
    end
    await("HotlensBetter", trend)
    vim.cmd("Hotlens baseline none")
    await(nil, trend)
    assert(
      vim.deep_equal(messages, { "hotlens: the server stopped (signal 9). Run :Hotlens restart" }),
      vim.inspect(messages)
    )
    assert(vim.v.errmsg == "", vim.v.errmsg)
  end)

  local function await_share(name)
    await(vim.fn.readfile(runs .. "/shares/" .. name)[1], function()
      return counts()[15]
    end)
  end

  step("a second project shows own cost, and self cost when asked", function()
    vim.cmd("silent edit " .. runs .. "/threads/app.c")
    await_share("own")
    vim.cmd("Hotlens cost self")
    await_share("self")
    vim.cmd("Hotlens cost own")
    await_share("own")
  end)

  step("a filter that was picked stays in sight", function()
    local function shown()
      local namespace = vim.api.nvim_create_namespace("hotlens.filter")
      return vim.tbl_get(
        vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true }),
        1,
        4,
        "virt_text",
        1,
        1
      )
    end
    vim.ui.select = function(options, _, choose)
      choose(vim.iter(options):find(function(option)
        return option.label == "hasher"
      end))
    end
    vim.cmd("Hotlens thread")
    await_share("hasher")
    await(" only thread hasher ", shown)
  end)

  step("the callers lead to the calling line", function()
    go_to("mix(x + i)")
    vim.cmd("Hotlens callers")
    vim.cmd("silent cfirst | cclose")
    await({ "app.c", 28 }, place)
    vim.cmd("Hotlens unfilter")
    await_share("own")
  end)

  step("the assembly of a line that was inlined twice is of the function that was picked", function()
    require("hotlens").setup({ assembly_syntax = "att" })
    vim.cmd("silent edit " .. runs .. "/sieve/src/digits.h")
    await("479", function()
      return counts()[7]
    end)
    vim.ui.select = function(options, _, choose)
      choose(options[1].label == "step" and options[2])
    end
    go_to("sum += ")
    vim.cmd("Hotlens assembly")
    await_text("main:", assembly)
    await_text("%eax", assembly)
  end)

  step("a lens opens the assembly", function()
    vim.cmd("silent edit " .. runs .. "/sieve/src/sieve.c")
    vim.lsp.codelens.enable()
    go_to("void sieve(")
    await(true, function()
      return #vim.lsp.codelens.get({ bufnr = 0 }) > 0
    end)
    vim.ui.select = function(lenses, options, choose)
      choose(vim.iter(lenses):find(function(lens)
        return vim.startswith(options.format_item(lens), "assembly")
      end))
    end
    vim.lsp.codelens.run()
    await_text("sieve:", assembly)
  end)
end

-- After start-up, when Neovim behaves as it does for a user.
vim.schedule(function()
  local ok, failure = xpcall(steps, debug.traceback)
  io.stderr:write(ok and "" or failure .. "\n")
  vim.cmd(ok and "qall!" or "cquit")
end)

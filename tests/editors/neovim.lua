-- Neovim, set up as the manual says.
vim.opt.runtimepath:append(os.getenv("ROOT") .. "/editors/vim")
vim.cmd("runtime! ftdetect/boss.vim")
vim.lsp.enable("bosskit")

local function eventually(what, holds)
  assert(vim.wait(60000, holds, 20), "never happened: " .. what)
end

local function has_diagnostic(buffer, words)
  for _, diagnostic in ipairs(vim.diagnostic.get(buffer)) do
    if diagnostic.message:find(words, 1, true) then return diagnostic end
  end
end

local function line(number)
  return vim.api.nvim_buf_get_lines(0, number - 1, number, true)[1]
end

local function ask(method)
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  return vim.inspect(vim.lsp.buf_request_sync(0, method, params, 60000))
end

-- A part, opened alone, is checked through its script.
vim.cmd.edit("acts/guard.boss")
eventually("the lint", function() return has_diagnostic(0, "`shielded` is not set back") end)
assert(#vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }) == 0)

vim.api.nvim_buf_set_lines(0, 4, 4, true, { "print  '😀' shieldd", })
eventually("a syntax error", function() return has_diagnostic(0, "unexpected") end)
vim.api.nvim_buf_set_lines(0, 4, 5, true, { 'print  "😀",shieldd' })
eventually("an error", function() return has_diagnostic(0, "did you mean `shielded`?") end)
vim.api.nvim_win_set_cursor(0, { 5, 16 })
assert(ask("textDocument/completion"):find('label = "hp"'))
vim.lsp.buf.code_action({ apply = true })
eventually("the fix", function() return line(5):find("shielded") end)
vim.lsp.buf.format({ timeout_ms = 60000 })
assert(line(5) == '    print "😀", shielded', line(5))

vim.api.nvim_win_set_cursor(0, { 4, 5 })
assert(ask("textDocument/hover"):find("var shielded: bool"))
vim.lsp.buf.rename("guarded")
eventually("the rename", function() return line(4):find("guarded") end)
vim.cmd("silent wall")
assert(table.concat(vim.fn.readfile("golem.boss")):find("if not guarded"))

local golem = vim.fn.bufnr("golem.boss")
eventually("the softlock", function() return has_diagnostic(golem, "can never end") end)
assert(has_diagnostic(golem, "can never end").lnum == 23)

-- Neovim's set-up, as this release's manual gives it.
vim.opt.runtimepath:append(os.getenv("ROOT") .. "/editors/vim")
vim.cmd("runtime! ftdetect/boss.vim")
vim.lsp.enable("bosskit")

vim.cmd.edit("knight.boss")
io.write(vim.bo.filetype, " ", table.concat(vim.lsp.config.bosskit.cmd, " "), "\n")

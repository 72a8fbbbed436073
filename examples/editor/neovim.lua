-- For Neovim 0.11 or later. Copy these lines into your init.lua.
vim.filetype.add({ extension = { proof = "deltaphi" } })
vim.lsp.config("deltaphi", { cmd = { "deltaphi", "lsp" }, filetypes = { "deltaphi" } })
vim.lsp.enable("deltaphi")

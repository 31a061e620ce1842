-- For Neovim 0.11 and later. Turn it on with vim.lsp.enable("ocsl").
return {
  cmd = { "ocsl", "lsp" },
  filetypes = { "ocsl" },
  root_markers = { ".git", "main.ocsl" },
}

autocmd BufNewFile,BufRead *.ocsl set filetype=ocsl

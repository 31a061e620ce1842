if exists("b:did_ftplugin")
  finish
endif
let b:did_ftplugin = 1

setlocal comments=b:##,b:# commentstring=#\ %s
setlocal expandtab shiftwidth=2 softtabstop=2
" Wrapping a rule or a row would break it, so only comments are wrapped.
setlocal formatoptions-=t formatoptions+=cq

let b:undo_ftplugin = "setlocal comments< commentstring< expandtab< shiftwidth< softtabstop< formatoptions<"

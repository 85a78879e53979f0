autocmd BufRead,BufNewFile *.boss setfiletype boss

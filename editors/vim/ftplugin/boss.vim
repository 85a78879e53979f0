setlocal commentstring=//\ %s expandtab shiftwidth=2 smartindent suffixesadd=.boss

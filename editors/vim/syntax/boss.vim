if exists("b:current_syntax")
  finish
endif

syntax keyword bossKeyword act and await become break choose const continue defer else emit finish
syntax keyword bossKeyword fn for if in is let loop match not or return send spawn try until var while
syntax keyword bossConstant false none self super true
syntax keyword bossType angle bool int mesh num text timer vec2 vec3
syntax match bossType /\<\u\w*\>/

" These are names after a dot, and before a colon, an assignment, a dot or empty brackets.
for s:word in split("abstract actor all as assert assume premise bot bullet cosmetic despawn draw enum event"
      \ . " extend extends extern fire forever frame from init input invariant message must_end"
      \ . " native next no_repeat on param print race repeat saturating saved settings start stop"
      \ . " stream struct timeout track use wait winnable test private cooldown with")
  execute 'syntax match bossKeyword /\.\@1<!\<' . s:word . '\>\%(\s*\%([:.,)]\|[-+*\/]\==\|()\)\)\@!/'
endfor

syntax match bossNumber /\<\d[0-9_]*\%(\.\d[0-9_]*\)\=\%(s\|deg\|turn\)\=\>/
syntax match bossNumber /\<0x[0-9A-Fa-f_]\+\>\|#\x\{6}\%(\x\x\)\=\>/
syntax match bossEscape /\\["\\nt]/ contained
syntax region bossString start=/"/ skip=/\\./ end=/"/ oneline contains=bossEscape
syntax match bossComment "//.*" contains=@Spell
syntax region bossComment start="/\*" end="\*/" contains=@Spell

highlight default link bossKeyword Statement
highlight default link bossConstant Constant
highlight default link bossType Type
highlight default link bossNumber Number
highlight default link bossEscape SpecialChar
highlight default link bossString String
highlight default link bossComment Comment

let b:current_syntax = "boss"

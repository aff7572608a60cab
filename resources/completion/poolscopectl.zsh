#compdef poolscopectl

# PREFIX is the word up to the cursor, without a quote that is still open.
local -a found
found=(${(f)"$(${~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"})
(($#found)) || { _files; return }
compadd -S '' -- ${(M)found:#*=}
compadd -- ${found:#*=}

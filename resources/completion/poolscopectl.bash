# shellcheck shell=bash
_poolscopectl() {
  # Bash splits words at = and @, so the line is split here, and only the last piece is replaced.
  # xargs removes quotes as a shell does, and runs nothing. The x stands for the cursor.
  local line=${COMP_LINE:0:COMP_POINT} typed=$2 quote split words candidate
  for quote in '' "'" '"'; do
    split=$(xargs printf '%s\n' <<<"${line}x$quote" 2>/dev/null) && break
  done
  mapfile -t words <<<"$split"
  words[-1]=${words[-1]%x}
  [[ $quote ]] || typed=${typed//\\/}
  local kept=$((${#words[-1]} - ${#typed}))
  COMPREPLY=()
  while IFS= read -r candidate; do
    candidate=${candidate:kept}
    if [[ $quote ]]; then
      # These could end an open quote, or act within it.
      [[ $candidate == *[\'\"\`\$\\!]* ]] && continue
    elif [[ $candidate ]]; then
      printf -v candidate %q "$candidate"
    fi
    COMPREPLY+=("$candidate")
  done < <("${1/#\~\//$HOME/}" --complete "${words[@]:1}" 2>/dev/null)
  if [[ ${#COMPREPLY[@]} == 1 && ${words[-1]:0:kept}${COMPREPLY[0]} == *= ]]; then
    compopt -o nospace
  fi
}
complete -o default -F _poolscopectl poolscopectl

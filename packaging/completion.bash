# Completion for yoke, in bash, and in zsh after bashcompinit. It asks the program for every word.

# Prints the keys of the deck on the command line, each with its equals sign.
_yoke_keys() {
  local word workload=${words[2]}
  for word in "${words[@]:2}"; do
    [[ $word == *.toml && -f $word ]] || continue
    workload=$(sed -nE 's/^ *workload *= *"?([a-z]+).*/\1/Ip' "$word")
  done
  "${words[0]}" init "$workload" 2>/dev/null |
    awk '/^\[/ { table = substr($0, 2, length($0) - 2) "." } /^[a-z_0-9]+ = / { print table $1 "=" }'
}

_yoke() {
  local words=("${COMP_WORDS[@]}") current=${COMP_WORDS[COMP_CWORD]} choices=
  local previous=${words[COMP_CWORD - 1]}
  if ((COMP_CWORD == 1)); then
    choices=$("${words[0]}" --help | awk '/^  [a-z]/ { print $1 }')
  elif [[ $previous == --set || $previous == --case || $previous == --over ]]; then
    choices=$(_yoke_keys)
    compopt -o nospace 2>/dev/null
  elif [[ $current == -* ]]; then
    choices=$("${words[0]}" "${words[1]}" --help | grep -oE -- '--[a-z-]+' | sort -u)
  elif [[ $previous == init ]]; then
    choices=$("${words[0]}" init --help | sed -nE 's/,//g; s/^ +workload.*REQUIRED +//p')
  fi
  # shellcheck disable=SC2207
  COMPREPLY=($(compgen -W "$choices" -- "$current"))
}

complete -o default -F _yoke yoke

# shellcheck shell=bash
# Completion for xhost. The program reads the words so far, and lists what may follow.

# X11's xhost would take any word for a host name, so it must not be run to find out.
_xhost_trace_is_ours() {
  [[ ${1##*/} != xhost ]] || grep -qs xhost_plugin_v1 "$(type -P "$1")"
}

# Offers those of its arguments that begin with the caller's $current.
_xhost_trace_offer() {
  local word
  for word; do
    [[ $word == "$current"* ]] && COMPREPLY+=("$word")
  done
}

_xhost_trace_value() {
  local type=$1 values=$2 choices
  case $type:$values in
  path:DIR) compopt +o default -o dirnames ;;
  path:*) ;;
  choice:*)
    compopt +o default
    IFS='|' read -ra choices <<<"$values"
    _xhost_trace_offer "${choices[@]%%=*}"
    ;;
  *) compopt +o default ;;
  esac
}

_xhost_trace() {
  local current=$2 words option='' line=${COMP_LINE:0:COMP_POINT}
  # Not COMP_WORDS, which is also split at '=' and ':'. The dot keeps an empty last word.
  # shellcheck disable=SC2162
  read -a words <<<"$line."
  words=("${words[@]/#\~/$HOME}")
  local last=${words[-1]%.}
  unset 'words[-1]'
  _xhost_trace_is_ours "${words[0]}" || return
  if [[ $last == -*=* ]]; then
    option=${last%%=*}
  elif [[ ${words[-1]} == -* ]]; then
    option=${words[-1]}
    unset 'words[-1]'
  fi
  if [[ ${words[1]-} == record && $option == -- && ${words[*]} != *' -- '* ]]; then
    mapfile -t COMPREPLY < <(compgen -c -- "$current")
  fi
  [[ "${words[*]} $option " == *' -- '* ]] && return

  local kind name letter type values options=() plugins=() tools=() has_plugin=''
  # `read` would take a run of tabs for one.
  while IFS=$'\37' read -r kind name _ letter type values _; do
    case $kind in
    plugin) plugins+=("$name") ;;
    tool) tools+=("$name") ;;
    option | host-option | action)
      [[ $kind == option ]] && has_plugin=yes
      options+=("--$name")
      [[ $option == "--$name" || ($letter && $option == "-$letter") ]] || continue
      [[ $name == plugin ]] && continue
      [[ $type == flag ]] && option='' && continue
      _xhost_trace_value "$type" "$values"
      return
      ;;
    esac
  done < <("${words[0]}" --describe "${words[@]:1}" 2>/dev/null | tr '\t' '\37')

  if [[ ${words[1]-} && " ${tools[*]} " == *" ${words[1]} "* ]]; then
    return
  elif [[ $option == --plugin ]]; then
    _xhost_trace_offer "${plugins[@]}"
  elif [[ $last == -* ]]; then
    _xhost_trace_offer "${options[@]}"
  elif [[ ! $has_plugin ]]; then
    ((COMP_CWORD == 1)) && plugins+=("${tools[@]}")
    _xhost_trace_offer "${plugins[@]}"
    # A trace may stand here too. With no other offer, the shell finds it by itself.
    if ((${#COMPREPLY[@]})) && [[ $current || $COMP_CWORD != 1 ]]; then
      compopt -o filenames
      mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$current")
    fi
  fi
}

complete -o default -F _xhost_trace xhost-trace
if _xhost_trace_is_ours xhost; then
  complete -o default -F _xhost_trace xhost
fi

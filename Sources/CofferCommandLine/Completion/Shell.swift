/// A shell that can complete a program's commands.
///
/// Each script only asks the program for a ``Completion``, so it never goes out of date.
enum Shell: String, CaseIterable {
  case bash, zsh, fish

  func script(for program: String) -> String {
    switch self {
    case .bash: Self.bashScript(program)
    case .zsh: Self.zshScript(program)
    case .fish: Self.fishScript(program)
    }
  }

  private static func bashScript(_ program: String) -> String {
    #"""
    _\#(program)() {
      local line=${COMP_LINE:0:COMP_POINT} words=() reply piece typed
      # bash splits words at = and : too. Join the pieces that have no space between them.
      for piece in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
        [[ ${#words[@]} == 0 || $line == [[:space:]]* ]] && words+=("")
        words[-1]+=$piece
        line=${line#*"$piece"}
      done
      # The program gets each word as it would in a call: without its quotes and backslashes.
      for piece in "${!words[@]}"; do
        case ${words[piece]} in
          \'*) typed=${words[piece]:1}; words[piece]=${typed%\'} ;;
          \"*) typed=${words[piece]:1}; words[piece]=${typed%\"} ;;
          *) IFS= read "words[piece]" <<< "${words[piece]}" ;;
        esac
      done
      mapfile -t reply < <("${1/#\~/$HOME}" \#(Completion.request) "${words[@]:1}" 2>/dev/null)
      COMPREPLY=()
      case ${reply[0]-} in
        files) compopt -o default ;;
        folders) compopt -o dirnames ;;
        names)
          # bash replaces only what follows an open quote, or the last = : or @ of the word.
          line=${COMP_LINE:0:COMP_POINT}
          line=${line%"$2"}
          typed=
          if [[ $line == *[=:@] ]]; then
            IFS= read typed <<< "$2"
            typed=${words[-1]%"$typed"}
            typed=${typed#--*=}
          fi
          # bash's own quoting of file names would leave $ and ` to be expanded.
          for piece in "${reply[@]:1}"; do
            piece=${piece:${#typed}}
            case $line in
              *\') piece=${piece//\'/\'\\\'\'} ;;
              *\") piece=$(sed 's/[\\"$`]/\\&/g; s/!/"\\!"/g' <<< "$piece") ;;
              *) printf -v piece %q "$piece" ;;
            esac
            COMPREPLY+=("$piece")
          done
          if [[ ${COMPREPLY[*]} == */ ]]; then compopt -o nospace; fi ;;
        words)
          for piece in "${reply[@]:1}"; do
            if [[ $piece == "$2"* ]]; then COMPREPLY+=("${piece%%$'\t'*}"); fi
          done ;;
      esac
    }
    complete -F _\#(program) \#(program)

    """#
  }

  private static func zshScript(_ program: String) -> String {
    #"""
    #compdef \#(program)
    _\#(program)() {
      local program=${${(Q)words[1]}/#\~/$HOME}
      local -a lines
      local typed=$PREFIX
      [[ -z $compstate[quote] ]] && typed=${(Q)PREFIX}
      lines=(${(f)"$($program \#(Completion.request) "${(@Q)words[2,CURRENT-1]}" "$typed" 2>/dev/null)"})
      compset -P 1 '--*='
      case $lines[1] in
        files) _files ;;
        folders) _files -/ ;;
        names)
          shift lines
          compadd -M 'm:{[:lower:][:upper:]}={[:upper:][:lower:]}' -S '' -- ${(M)lines:#*/}
          compadd -M 'm:{[:lower:][:upper:]}={[:upper:][:lower:]}' -- ${lines:#*/} ;;
        words)
          shift lines
          lines=(${${${lines//:/\\:}%$'\t'}/$'\t'/:})
          _describe \#(program) lines ;;
      esac
    }
    if [[ $funcstack[1] == _\#(program) ]]; then _\#(program) "$@"; else compdef _\#(program) \#(program); fi

    """#
  }

  private static func fishScript(_ program: String) -> String {
    #"""
    function __\#(program)_complete
        set -l words (commandline -opc)
        set -l program (string replace -r '^~' $HOME -- $words[1])
        set -l current (commandline -ct | string unescape)
        set -l option (string match -r -- '^--[^=]*=' "$current")
        set -l value (string replace -r -- '^--[^=]*=' '' "$current")
        command -q $program; or return
        set -l reply ($program \#(Completion.request) $words[2..] "$current" 2>/dev/null)
        set -l found $reply[2..]
        switch "$reply[1]"
            case files
                set found (__fish_complete_path "$value")
            case folders
                set found (__fish_complete_directories "$value")
        end
        string join \n -- "$option"$found
    end
    complete -c \#(program) -f -a '(__\#(program)_complete)'

    """#
  }
}

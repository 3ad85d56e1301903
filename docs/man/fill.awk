# Reads the rows of `xhost --describe`, then copies a manual's source. A line such as @OPTIONS@
# becomes the list of the rows of that kind.
BEGIN { FS = "\t" }

function escaped(text) {
  gsub(/[\\*_]/, "\\\\&", text)
  return text
}

# scdoc reads some first characters as the start of a list, a heading or a table.
function paragraph(text) {
  text = escaped(text)
  return (text ~ /^[-.#;[|`]/ ? "\\" : "") toupper(substr(text, 1, 1)) substr(text, 2) "."
}

function choices(values, words, count, i, text) {
  count = split(escaped(values), words, "|")
  for (i = 1; i <= count; i++) {
    gsub(/=/, "* or *", words[i])
    text = text (i > 1 ? ", *" : "*") words[i] "*"
  }
  return text
}

function option(name, help, letter, type, values, initial, required, repeats, text) {
  text = (letter != "" ? "*-" escaped(letter) "*, " : "") "*--" escaped(name) "*"
  if (type != "flag") text = text " _" (type == "choice" ? "WORD" : escaped(values)) "_"
  text = text "\n\t" paragraph(help)
  if (type == "choice") text = text " One of: " choices(values) "."
  if (initial != "") text = text " Default: *" escaped(initial) "*."
  if (required) text = text " Required."
  if (repeats) text = text " May repeat."
  return text
}

function add(kind, entry, marker) {
  marker = "@" toupper(kind) "S@"
  separator = marker in lists ? "\n\n" : ""
  lists[marker] = lists[marker] separator entry
}

NR == FNR && NF > 3 { add($1, option($2, $3, $4, $5, $6, $7, $8, $9)); next }
NR == FNR { add($1, "*xhost-" escaped($2) "*(1)\n\t" paragraph($3)); next }
$0 == "@OPTIONS@" && !($0 in lists) { print "None."; next }
{ print $0 in lists ? lists[$0] : $0 }

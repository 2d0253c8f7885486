import ResiMind.Repl.Tokens
/-!
# Outlines: where the parts of some source are

Source that has been elaborated is outlined from the trees that Lean parsed, with all its notation.

Any other text is outlined without its imports and without running any of its commands, so that is
safe in every process and costs little. Lean parses the header and cuts the tokens. Commands
are then told apart by the keywords in Lean's own table, and a term is passed over as balanced
brackets, whatever notation it uses. An outline only says where to cut: Lean elaborates the pieces.
-/
namespace ResiMind.Repl
open Lean Parser

private def modifiers : List String :=
  ["/--", "@[", "private", "public", "protected", "noncomputable", "meta", "unsafe", "partial", "nonrec",
    "local", "scoped"]

private def declaring : List String :=
  ["theorem", "lemma", "example", "def", "abbrev", "instance", "axiom", "opaque", "structure", "class", "inductive"]

/-- In a type, each of these has a `:=` of its own. -/
private def binding : List String := ["let", "have", "letI", "haveI", "let_fun", "let_delayed"]

private def Token.isModifier (token : Token) : Bool := token.kind != .name && modifiers.contains token.text

private def gapBefore (source : String) (tokens : Array Token) (i : Nat) : String :=
  String.Pos.Raw.extract source (if i == 0 then 0 else tokens[i - 1]!.stop) tokens[i]!.start

private def startsLine (source : String) (tokens : Array Token) (i : Nat) : Bool :=
  i == 0 || i ≥ tokens.size || (gapBefore source tokens i).any (· == '\n')

/-- The index after the token at `i`, or after the whole bracket that it opens. -/
private def skip (tokens : Array Token) (i : Nat) : Nat := Id.run do
  unless tokens[i]!.opens do return i + 1
  let mut j := i + 1
  while tokens[j]?.any (·.depth > tokens[i]!.depth) do j := j + 1
  return if tokens[j]?.any (·.closes) then j + 1 else j

private def cut (tokens : Array Token) (starts : Array Nat) : Array (Array Token) :=
  starts.mapIdx fun n start => tokens.extract start (starts[n + 1]?.getD tokens.size)

/-- Whether the token can be the first of a command, say, or of a term. -/
private def leads (categories : ParserCategories) (category : Name) (token : Token) : Bool :=
  token.kind == .symbol && (categories.find? category).any (·.tables.leadingTable.contains (.mkSimple token.text))

private def commandsIn (categories : ParserCategories) (map : FileMap) (tokens : Array Token) :
    Array (Array Token) := Id.run do
  let leads := leads categories
  let column (token : Token) := (map.toPosition token.start).column
  let tokens := nested tokens fun token =>
    (token.start.prev map.source).get map.source == '\n' && token.kind == .symbol && declaring.contains token.text
  let mut starts := #[0]
  let mut modified : Option Nat := none
  let mut i := 0
  while h : i < tokens.size do
    let token := tokens[i]
    if token.isModifier then
      modified := modified <|> some i
    else
      let start := modified.getD i
      let begins :=
        -- `lemma` is Mathlib's, so it may also be a name.
        if token.kind == .name then
          token.text == "lemma" && startsLine map.source tokens start && tokens[i + 1]?.any (·.kind == .name)
        else if token.text == "/-!" then true
        else if !leads `command token || token.is "deriving" then false
        else if i > 0 && (tokens[i - 1]!.is "class" || tokens[i - 1]!.is "deriving") then false
        -- `open` and `set_option` also come inside terms and proofs.
        else !leads `term token ||
          (startsLine map.source tokens i && column token ≤ column tokens[starts.back!]! &&
            !["by", ":", ":=", ","].any tokens[i - 1]!.is)
      if begins && start > 0 then starts := starts.push start
      modified := none
    i := skip tokens i
  return cut tokens starts

/-- A tactic starts on a line that is indented no further than the first. -/
private def tacticsIn (map : FileMap) (tokens : Array Token) : Array (Array Token) :=
  let tokens := nested tokens
  let column (i : Nat) := (map.toPosition tokens[i]!.start).column
  cut tokens <| (Array.range tokens.size).filter fun i =>
    let token := tokens[i]!
    i == 0 || (token.depth == 0 && !token.closes && !token.is "|" && startsLine map.source tokens i && column i ≤ column 0)

/-- Whether the `:=` at `i`, inside a `do`, has the form of a reassignment: one name stands before it. -/
private def reassigns (source : String) (tokens : Array Token) (i : Nat) : Bool :=
  tokens[i - 1]!.kind == .name && !tokens[i + 1]?.any (fun next => next.is "by" || next.isHole) &&
    ([";", "do", "then", "else"].any tokens[i - 2]!.is ||
      (startsLine source tokens (i - 1) && (tokens[i - 2]!.kind != .symbol || tokens[i - 2]!.closes)))

/-- Where a declaration's value starts, looking from its signature at `start`. -/
private def valueIndex (source : String) (tokens : Array Token) (start : Nat) : Option Nat := Id.run do
  let mut (bound, hasCases, inDo, bar) := (0, false, false, none)
  for i in [start:tokens.size] do
    let token := tokens[i]!
    if token.depth > 0 || token.kind != .symbol then continue
    if binding.contains token.text then bound := bound + 1
    match token.text with
    | ":=" => if bound > 0 then bound := bound - 1 else unless inDo && reassigns source tokens i do return some i
    | "do" => inDo := true
    | "where" => return some i
    | "match" | "fun" | "λ" => hasCases := true
    | "|" => bar := some i
    | "=>" => if !hasCases && bar.isSome then return bar
    | _ => pure ()
  return none

private def extent (map : FileMap) (start stop : String.Pos.Raw) : List (String × Json) :=
  [("start", toJson (map.toPosition start)), ("end", toJson (map.toPosition stop))]

private def names (tokens : Array Token) : Array String :=
  tokens.filterMap fun token => if token.kind == .name then some token.text else none

/-- The namespaces that follow an `open` or a `namespace`. -/
private def opened (tokens : Array Token) : Array String := Id.run do
  let mut (found, opening) := (#[], false)
  for token in tokens do
    if token.kind != .name then opening := token.is "open" || token.is "namespace" || (opening && token.is "scoped")
    else if opening then found := found.push token.text
  return found

/-- One command or tactic. If Lean has parsed it, `tree` is the declaration in it, or else all of it. -/
private def part (categories : ParserCategories) (map : FileMap) (whole : Array Token) (tree : Option Syntax)
    (brief : Bool) : Json := Id.run do
  let tokens := (tree.map (nested <| tokensOf ·)).getD whole
  let mut i := 0
  let mut before := #[]
  while tokens[i]?.any (·.isModifier) do
    before := before.push tokens[i]!.text
    i := skip tokens i
  let keyword := (tokens[i]?.map (·.text)).getD ""
  let mut fields := ("keyword", toJson keyword) :: extent map whole[0]!.start whole.back!.stop
  if brief then return .mkObj fields
  fields := ("is_command", toJson (tokens[i]?.any (leads categories `command))) :: fields
  fields := ("modifiers", toJson before) :: ("opens", toJson (opened whole)) ::
    ("identifiers", toJson (Std.HashSet.ofArray (names whole)).toArray) :: fields
  let declares := declaring.contains keyword || keyword == "have"
  unless declares || ["namespace", "section", "end"].contains keyword do return .mkObj fields
  i := i + 1
  if tokens[i]?.any (·.is "inductive") || tokens[i + 1]?.any (·.text == "priority") then i := skip tokens i
  if let some name := tokens[i]?.filter (·.kind == .name && keyword != "example") then
    fields := ("name", .mkObj (("text", toJson name.text) :: extent map name.start name.stop)) :: fields
    i := i + 1
  unless declares do return .mkObj fields
  let mut binders := #[]
  while tokens[i]?.any fun token => token.opens || token.kind == .name || token.is "_" do
    let next := skip tokens i
    if tokens[i]!.opens && !tokens[i]!.is ".{" then
      let bound := names ((tokens.extract (i + 1) next).takeWhile (!·.is ":"))
      let isTyped := (tokens.extract (i + 1) next).any fun token => token.is ":" && token.depth == 1
      binders := binders.push <| Json.mkObj <| ("names", toJson (if isTyped then bound else #[])) ::
        ("bracket", toJson tokens[i]!.text) :: extent map tokens[i]!.start tokens[next - 1]!.stop
    i := next
  fields := ("binders", .arr binders) :: ("has_type", toJson (tokens[i]?.any (·.is ":"))) :: fields
  let parsed := tree.bind fun tree => tree.getArgs.findSome? fun declaration => declaration.getArgs.find? fun stx =>
    [``Command.declValSimple, ``Command.declValEqns, ``Command.whereStructInst].contains stx.getKind
  if let some value := (parsed.bind fun stx => tokens.findIdx? (some ·.start == stx.getPos?)) <|> valueIndex map.source tokens i then
    let byTactics := tokens[value]!.is ":=" && tokens[value + 1]?.any (·.is "by")
    let last := if byTactics then value + 1 else value
    fields := ("value", .mkObj <| ("by_tactics", toJson byTactics) :: ("is_empty", toJson (last + 1 == tokens.size)) ::
      extent map tokens[value]!.start tokens[last]!.stop) :: fields
  return .mkObj fields

private def holes (map : FileMap) (tokens : Array Token) : Array Json :=
  (Array.range tokens.size).filterMap fun i => do
    let token := tokens[i]!
    guard token.isHole
    let earlier (n : Nat) := if n ≤ i then tokens[i - n]? else none
    let assigned := (earlier (if (earlier 1).any (·.is "by") then 2 else 1)).filter (·.is ":=")
    return .mkObj <| ("text", toJson token.text) :: ("follows", toJson (((earlier 1).map (·.text)).getD "")) ::
      ("assigned_at", toJson (assigned.map (map.toPosition ·.start))) ::
      ("ends_line", toJson (startsLine map.source tokens (i + 1))) :: extent map token.start token.stop

/-- Doc comments, and the stretches between tokens that hold more than white space. -/
private def comments (map : FileMap) (tokens : Array Token) : Array Json :=
  (Array.range tokens.size).flatMap fun i =>
    let token := tokens[i]!
    let start : String.Pos.Raw := if i == 0 then 0 else tokens[i - 1]!.stop
    let isBlank := (gapBefore map.source tokens i).all Char.isWhitespace
    if token.kind == .comment then #[.mkObj (extent map start token.stop)]
    else if isBlank then #[] else #[.mkObj (extent map start token.start)]

private def header (map : FileMap) (stx : Syntax) (errors : MessageLog) : IO Json := do
  let lines := (#[stx[0], stx[1]] ++ stx[2].getArgs).filterMap fun line => do
    let tokens := tokensOf line
    let last ← tokens.back?
    return Json.mkObj <| ("text", toJson (" ".intercalate (tokens.toList.map (·.text)))) ::
      ("module", toJson (names tokens).back?) :: extent map tokens[0]!.start last.stop
  return json% { lines: $lines, error: $(← errors.toList.head?.mapM (·.data.toString)) }

/-- A `brief` outline has no comments, and for each command only its keyword and its range. -/
def outline (empty : Environment) (source : String) (asTactics brief : Bool) (cancel : IO.CancelToken) : IO Json := do
  let input := mkInputContext source "<input>"
  let map := input.fileMap
  let all ← tokenize empty input cancel
  -- Setting up the header's parser takes longer than all the rest.
  let (stx, errors) ← if all[0]?.any (["module", "prelude", "public", "meta", "import"].contains ·.text) then
      (fun (stx, _, errors) => (stx.raw, errors)) <$> parseHeader input
    else pure (Syntax.missing, {})
  let tokens := match (tokensOf stx).back? with
    | some last => all.filter (last.stop ≤ ·.start)
    | none => all
  let categories ← builtinParserCategoriesRef.get
  let parts := if tokens.isEmpty then #[] else if asTactics then tacticsIn map tokens else commandsIn categories map tokens
  let finish : Token := { kind := .literal, text := "", start := ⟨map.source.utf8ByteSize⟩, stop := 0 }
  return json% {
    header: $(← header map stx errors), parts: $(parts.map (part categories map · none brief)), holes: $(holes map tokens),
    opening: $((tokens.extract 0 2).map (·.text)),
    comments: $(if brief then #[] else comments map (all.push finish)) }

private partial def innermost (command : Syntax) : Syntax :=
  if command.isOfKind ``Command.in then innermost command[2]
  else if command.isOfKind ``Command.mutual then innermost command[1][0] else command

/-- The outline of commands that Lean has parsed. -/
def outlineParsed (map : FileMap) (commands : Array Syntax) : IO Json := do
  let categories ← builtinParserCategoriesRef.get
  let read := (commands.map fun command => (command, tokensOf command)).filter (!·.2.isEmpty)
  return json% {
    parts: $(read.map fun (command, tokens) => part categories map tokens (innermost command) false),
    holes: $(holes map (read.flatMap (·.2))) }

end ResiMind.Repl

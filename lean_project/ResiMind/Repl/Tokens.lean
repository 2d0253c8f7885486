import Lean
/-!
# Source as tokens

Tokens come from a tree that Lean has parsed, or straight from Lean's tokenizer. The tokenizer is
given only the built-in table, so it needs no imports and runs no code but Lean's own. It knows
comments, literals, names and keywords; a symbol of some notation comes out a character at a time.
-/
namespace ResiMind.Repl
open Lean Parser

inductive TokenKind where
  | symbol | name | literal | comment
  deriving BEq, Inhabited

structure Token where
  kind : TokenKind
  /-- Empty for a literal, and just the opening for a doc comment. -/
  text : String
  (start stop : String.Pos.Raw)
  /-- How many brackets are around it. A bracket is not around itself. -/
  depth : Nat := 0
  deriving Inhabited

namespace Token

def is (token : Token) (text : String) : Bool := token.kind == .symbol && token.text == text

def opens (token : Token) : Bool :=
  token.kind == .symbol && token.text.any fun c => c matches '(' | '[' | '{' | '⟨' | '⦃' | '⟦'

def closes (token : Token) : Bool :=
  token.kind == .symbol && token.text.any fun c => c matches ')' | ']' | '}' | '⟩' | '⦄' | '⟧'

/-- `admit` is not reserved, so to the tokenizer it is a name. -/
def isHole (token : Token) : Bool := token.is "sorry" || token.text == "admit"

end Token

partial def tokensOf (stx : Syntax) (found : Array Token := #[]) : Array Token :=
  let push (kind : TokenKind) (text : String) := match stx.getPos?, stx.getTailPos? with
    | some start, some stop => if start < stop then found.push { kind, text, start, stop } else found
    | _, _ => found
  match stx with
  | .missing => found
  | .atom _ text => push .symbol text
  | .ident _ _ name _ => push .name name.toString
  | .node _ kind parts =>
    if kind == ``Command.docComment then push .comment "/--"
    else if let some name := stx.isNameLit? then push .name name.toString
    else if isLitKind kind || kind == interpolatedStrLitKind then push .literal ""
    else if kind == choiceKind then tokensOf stx[0] found
    else parts.foldl (fun found part => tokensOf part found) found

/-- `env` is an empty environment. Text that is no token, such as prose, gives symbols and no error. -/
def tokenize (env : Environment) (input : InputContext) (cancel : IO.CancelToken) : IO (Array Token) := do
  let table := getTokenTable env
  let source := input.fileMap.source
  let run (parser : ParserFn) (pos : String.Pos.Raw) :=
    parser.run input { env, options := {} } table ((mkParserState source).setPos pos)
  let mut found := #[]
  let mut pos := (run whitespace 0).pos
  repeat
    if input.atEnd pos || (← cancel.isSet) then break
    let first := pos.get source
    let mut read := run (tokenFn []) pos
    if read.stxStack.isEmpty || read.stxStack.back.isMissing then
      let isString := first == '"'
      if isString then read := run (interpolatedStrFn (takeUntilFn (· == '}'))) pos
      -- A string or a quoted name that is never closed takes the rest of the text.
      let stop := if isString && !read.hasError then read.stxStack.back.getTailPos?.getD read.pos
        else if isString || first == '«' || first == 'r' then ⟨source.utf8ByteSize⟩ else pos.next source
      let token : Token := { kind := .symbol, text := first.toString, start := pos, stop }
      unless first.isWhitespace do
        found := found.push (if isString then { token with kind := .literal, text := "" } else token)
      pos := (run whitespace stop).pos
    else if read.stxStack.back matches .atom _ "/--" | .atom _ "/-!" then
      let text := read.stxStack.back.getAtomVal
      let stop := (run (finishCommentBlock true 1) ⟨pos.byteIdx + text.utf8ByteSize⟩).pos
      found := found.push { kind := .comment, text, start := pos, stop }
      pos := (run whitespace stop).pos
    else
      found := tokensOf read.stxStack.back found
      pos := if pos < read.pos then read.pos else pos.next source
  return found

/-- Sets each token's depth. Whatever is still open is given up at a token that `restarts`. -/
def nested (tokens : Array Token) (restarts : Token → Bool := fun _ => false) : Array Token :=
  (·.run' 0) <| tokens.mapM (m := StateM Nat) fun token => do
    let around ← get
    let depth := if around > 0 && restarts token then 0 else if token.closes && !token.opens then around - 1 else around
    set (if token.opens && !token.closes then depth + 1 else depth)
    return { token with depth }

end ResiMind.Repl

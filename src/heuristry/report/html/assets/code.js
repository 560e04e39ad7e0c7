// Colours for the code on show. Only the chosen candidate's is coloured, when it is chosen.

const KEYWORDS = `and as assert auto bool break case catch char class const constexpr continue def del do
  double elif else end enum except false False finally float fn for from func function if impl import in
  inline int is lambda let long match mut namespace new None not or pass private pub public raise return
  static struct switch template true True try type typedef unsigned use using var void while with yield`;
const HASHED = ["python", "r", "julia", "bash", "ruby", "yaml", "toml", "make"];
const QUOTED = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const WORDS = String.raw`(?<keyword>\b(?:${KEYWORDS.split(/\s+/).join("|")})\b)|(?<number>\b\d[\w.']*)`;
const GRAMMARS = {
  diff: /(?<added>^\+.*)|(?<removed>^-.*)|(?<comment>^@.*)/gm,
  hashed: new RegExp(`(?<comment>#.*)|(?<string>"""[^]*?"""|'''[^]*?'''|${QUOTED})|${WORDS}`, "g"),
  slashed: new RegExp(String.raw`(?<comment>//.*|/\*[^]*?\*/)|(?<string>${QUOTED})|${WORDS}`, "g"),
};

function highlight(listing) {
  const [code, language] = [listing.textContent, listing.dataset.language];
  const grammar = GRAMMARS[language] ?? GRAMMARS[HASHED.includes(language) ? "hashed" : "slashed"];
  const coloured = new DocumentFragment();
  let end = 0;
  for (const found of code.matchAll(grammar)) {
    const className = Object.keys(found.groups).find((kind) => found.groups[kind]);
    coloured.append(code.slice(end, found.index), element("span", found[0], { className }));
    end = found.index + found[0].length;
  }
  listing.replaceChildren(coloured, code.slice(end));
}

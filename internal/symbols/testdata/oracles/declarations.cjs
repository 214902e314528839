// Prints the functions and types of the files named on standard input, as TypeScript's own parser sees them.
// The argument is the folder of the package "typescript".
const fs = require("node:fs");
const ts = require(process.argv[2]);

/** @param {import("typescript").Node} node @returns {boolean} */
function declaresCode(node) {
  const value = ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node) || ts.isPropertyAssignment(node) ? node.initializer : node;
  if (value === undefined) return false;
  if (value !== node) return ts.isArrowFunction(value) || ts.isFunctionExpression(value) || ts.isClassExpression(value);
  return ts.isFunctionLike(node) || ts.isClassLike(node) || ts.isInterfaceDeclaration(node) ||
    ts.isTypeAliasDeclaration(node) || ts.isEnumDeclaration(node);
}

for (const path of fs.readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const file = ts.createSourceFile(path, fs.readFileSync(path, "utf8"), ts.ScriptTarget.Latest);
  /** @param {import("typescript").Node} node */
  const visit = (node) => {
    const name = ts.isConstructorDeclaration(node) ? "constructor" : node.name && (node.name.text ?? node.name.getText(file));
    if (name && declaresCode(node)) {
      const line = file.getLineAndCharacterOfPosition((node.name ?? node).getStart(file)).line + 1;
      console.log(JSON.stringify({ path, name, line }));
    }
    ts.forEachChild(node, visit);
  };
  visit(file);
}

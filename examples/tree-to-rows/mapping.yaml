version: 1
description: A category tree of any depth as rows that name their parents. ../rows-to-tree goes back.
functions:
  rows(node, parent): >-
    flat([{ id: node.id, parent: parent, name: node.name }, flat(map(node.children[*], c => rows(c, node.id)))])
steps:
  - select: { row: "rows($, null)" }
  - explode: row
  - select: { id: row.id, parent: row.parent, name: row.name }
output: { format: csv }
tests:
  - name: a leaf may lack its list of children
    input: [{ id: a, name: A, children: [{ id: b, name: B }] }]
    expect: "id,parent,name\na,,A\nb,a,B\n"

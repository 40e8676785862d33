version: 1
description: Rows that name their parents, in any order, as a category tree. ../tree-to-rows goes back.
input: { format: csv }
functions:
  below(id, byParent): >-
    map(byParent[id] ?? [], r => { id: r.id, name: r.name, children: below(r.id, byParent) })
steps:
  - group: { by: { key: parent }, into: value }
  - group: { into: families }
  - select: { root: "below('', fromEntries(families))" }
  - explode: root
  - select: root
output: { format: json, indent: 2 }
tests:
  - name: a child may come before its parent
    input: "id,parent,name\nb,a,B\na,,A\n"
    expect: [{ id: a, name: A, children: [{ id: b, name: B, children: [] }] }]

version: 1
description: RSS items and Atom entries as one shape.
input:
  format: xml
  records: [/rss/channel/item, /atom:feed/atom:entry]
  namespaces:
    atom: http://www.w3.org/2005/Atom
    dc: http://purl.org/dc/elements/1.1/
steps:
  - let:
      atom: exists(atom:id)
  - when: not $atom
    select:
      id: guid ?? link
      title: trim(title)
      link: link
      published: formatTime(parseTime(pubDate, 'rfc822'))
      authors: dc:creator[*]
      tags: category[*]
      summary: normalizeSpace(description)
  - when: $atom
    select:
      id: atom:id
      title: trim(text(atom:title))
      link: find(atom:link[*], l => (l.@rel ?? 'alternate') == 'alternate').@href
      published: formatTime(parseTime(atom:published ?? atom:updated, 'iso'))
      authors: atom:author[*].atom:name
      tags: atom:category[*].@term
      summary: normalizeSpace(text(atom:summary))
tests:
  - name: an item without a guid is known by its link, and one category is still a list
    input: <rss><channel><item><link>https://a.example/1</link><category>news</category></item></channel></rss>
    expect: [{ id: https://a.example/1, link: https://a.example/1, authors: [], tags: [news] }]

// The pages of a PDF report. as_pdf.py gives what is on them.
#let report = json(bytes(sys.inputs.data))
#let style = report.style
#let (ink, muted, rule, accent) = ("ink", "muted", "rule", "accent").map(name => rgb(style.colours.at(name)))
#let cover = report.cover

#set document(title: report.title, author: if cover != none and cover.author != "" { cover.author } else { () })
#set text(font: style.typeface, size: 11pt, fill: ink, lang: "en", hyphenate: false, ligatures: false)
#set par(leading: 0.58em, spacing: 1.15em)
#set list(indent: 4pt, body-indent: 7pt, spacing: 1em, marker: text(fill: accent)[•])
#set page(
  width: style.page.width * 1pt,
  height: style.page.height * 1pt,
  margin: style.page.margin * 1pt,
  header: context if here().page() > 1 { text(size: 9pt, fill: muted, report.header) },
  footer: context if cover == none or here().page() > 1 {
    align(right, text(size: 9pt, fill: muted)[Page #here().page() of #counter(page).final().first()])
  },
)

#show heading: set text(fill: accent)
#show heading: set block(above: 1.5em, below: 0.8em)
#show heading.where(level: 1): set text(size: 15pt)
#show heading.where(level: 1): set block(width: 100%, inset: (bottom: 6pt), stroke: (bottom: 0.6pt + accent))
#show heading.where(level: 2): set text(size: 12.5pt)
#show heading.where(level: 3): set text(size: 11pt, fill: ink)
#show outline.entry.where(level: 1): set block(above: 0.9em)
#set outline.entry(fill: text(fill: muted, repeat(gap: 3pt)[.]))

// A line may end at any of these empty boxes, which add nothing to text that is copied. Scripts whose letters
// join are left whole.
#let long-word = regex("[!-~\\p{Latin}\\p{Greek}\\p{Cyrillic}…]{" + str(style.long_word) + ",}")
#let words(content) = {
  show long-word: word => word.text.clusters().chunks(3).map(array.join).join(box())
  show regex("\\bp [<=] [0-9.]+"): box
  content
}

#let note(line) = block(spacing: 0.95em, text(size: 9.5pt, fill: muted, par(line)))

#let alert(line) = block(
  width: 100%,
  inset: (x: 10pt, y: 9pt),
  fill: rgb("#fdf6e7"),
  stroke: (left: 3pt + rgb("#7a4b00"), rest: 0.5pt + rgb("#7a4b00")),
  breakable: false,
  par(line),
)

#let facts(pairs, padding: 5pt) = if pairs != () {
  table(
    columns: (25%, 75%),
    inset: (left: 0pt, right: 8pt, y: padding),
    stroke: (_, row) => if row > 0 { (top: 0.5pt + rule) },
    ..pairs.map(((label, value)) => (table.cell(text(fill: muted, label)), value)).flatten(),
  )
}

#let entry((value, below, bold)) = {
  if bold { strong(value) } else { value }
  if below != "" {
    linebreak()
    text(size: style.table.small * 1pt, fill: muted, below)
  }
}

#let figures(grid) = block(above: 1.1em, below: 1.1em, breakable: not grid.keep_together, {
  set text(size: style.table.size * 1pt, number-width: "tabular")
  set par(leading: 0.45em)
  set table.cell(breakable: grid.may_break_rows)
  table(
    columns: grid.widths.map(width => width * 1pt),
    align: (column, row) => {
      (if grid.words.at(column) { left } else { right }) + (if row == 0 { bottom } else { top })
    },
    inset: (column, _) => {
      let indent = if column > 0 and grid.words.at(column) { style.table.indent } else { 0 }
      (left: (style.table.padding + indent) * 1pt, right: style.table.padding * 1pt, y: 4.5pt)
    },
    fill: (_, row) => if row == 0 { rgb("#eef2f8") },
    stroke: (_, row) => (bottom: 0.5pt + rule),
    table.header(..grid.headings.map(strong), table.hline(stroke: 0.7pt + accent)),
    ..grid.cells.map(entry),
  )
})

#let command(line) = block(
  width: 100%,
  inset: 7pt,
  fill: rgb("#f5f7fa"),
  breakable: line.len() > 2000,
  text(font: "DejaVu Sans Mono", size: 8pt, line),
)

#let signatures(labels) = block(breakable: false, grid(
  columns: (1fr, 1fr),
  column-gutter: 28pt,
  ..labels.map(label => {
    v(38pt)
    block(width: 100%, stroke: (top: 0.6pt + ink), inset: (top: 5pt), text(size: 9.5pt, fill: muted, label))
  }),
))

#let section(part) = {
  if part.new_page { pagebreak(weak: true) }
  if part.title != "" { heading(level: part.level, part.title) }
  let is-signed = part.signatures != ()
  let leads-to-more = part.charts != () or part.tables != () or part.bullets != ()
  part.alerts.map(alert).join()
  for line in part.paragraphs {
    // What is signed stays with the signature, and a lone sentence with what it introduces.
    block(sticky: is-signed or (leads-to-more and part.paragraphs.len() == 1), par(line))
  }
  if part.facts != () { block(sticky: is-signed, facts(part.facts)) }
  if part.bullets != () { list(tight: false, ..part.bullets) }
  for chart in part.charts {
    align(center, image(bytes(chart.svg), format: "svg", width: chart.width * 1pt, alt: chart.description))
  }
  part.tables.map(figures).join()
  part.commands.map(command).join()
  part.notes.map(note).join()
  if is-signed { signatures(part.signatures) }
}

#show: words
#if cover == none {
  block(below: 14pt, text(size: 22pt, weight: "bold", fill: accent, report.title))
} else {
  v(90pt)
  if cover.subtitle != "" { block(below: 18pt, text(size: 14pt, fill: muted, cover.subtitle)) }
  block(text(size: 28pt, weight: "bold", fill: accent, par(leading: 0.45em, cover.title)))
  block(above: 22pt, below: 26pt, line(length: 100%, stroke: 2pt + accent))
  text(size: 12pt, facts(cover.facts, padding: 8pt))
  v(18pt)
  cover.notes.map(par).join()
  pagebreak(weak: true)
}
#report.about.map(note).join()
#report.alerts.map(alert).join()
#if report.contents_depth != none {
  outline(title: "Contents", depth: report.contents_depth, indent: 14pt)
}
#report.sections.map(section).join()

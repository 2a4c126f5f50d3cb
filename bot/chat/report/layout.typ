// Lays out the blocks that content.py makes. The page is as wide as a phone's screen.
#let paged = json(bytes(sys.inputs.paged))
#let colours = (plain: rgb("#1f2328"), strong: rgb("#1f2328"), faint: rgb("#6b7280"), bad: rgb("#c9372c"), good: rgb("#1f845a"))
#let (tint, pale) = (rgb("#f3f5f7"), rgb("#e9b1ac"))

#set page(width: 374pt, height: if paged { 660pt } else { auto }, margin: 20pt, fill: white)
#set text(font: "Noto Sans SC", lang: "zh", size: 14pt, fill: colours.plain)
#set par(leading: 0.62em)
#set block(spacing: 11pt)

// The font has one weight, so bold is drawn with an outline.
#let bold(body, size: 14pt, tone: "plain") = text(size, fill: colours.at(tone), stroke: size / 36 + colours.at(tone), body)
#let small(body, size: 11.5pt) = text(size, fill: colours.faint, body)

#let columns(bars, height, labelled) = {
  let top = calc.max(0.001, ..bars.map(bar => bar.share))
  let every = calc.ceil(bars.len() / 8)
  let shows(place) = labelled and calc.rem(place, every) == 0
  let centred(body) = box(width: 100%, align(center, box(width: 40pt, body)))
  grid(
    columns: (1fr,) * bars.len(), column-gutter: if labelled and every == 1 { 9pt } else { 2pt }, row-gutter: 6pt,
    align: center + bottom,
    ..bars.enumerate().map(((place, bar)) => stack(
      spacing: 4pt,
      if labelled and (every == 1 or bar.share == top) { centred(small(bar.figure)) },
      rect(width: 100%, height: 0.8pt + height * bar.share / top,
        fill: if labelled or place == bars.len() - 1 { colours.bad } else { pale }),
    )),
    ..if labelled { bars.enumerate().map(((place, bar)) => if shows(place) { centred(small(bar.label, size: 10pt)) }) },
  )
}

#let kinds = (
  title: it => block(below: 18pt, stack(spacing: 13pt, bold(it.title, size: 26pt), text(15pt, fill: colours.faint, it.scope))),
  tiles: it => block(breakable: false, grid(
    columns: (1fr,) * it.tiles.len(), column-gutter: 7pt, fill: tint, inset: (x: 4pt, y: 12pt), align: center,
    ..it.tiles.map(tile => stack(
      spacing: 10pt, small(tile.label, size: 12.5pt), bold(tile.figure, size: 22pt, tone: tile.tone),
      ..if tile.note != "" { (small(tile.note),) },
    )),
  )),
  line: it => block(if it.tone == "strong" { v(3pt); bold(it.text) } else { text(fill: colours.at(it.tone), it.text) }),
  chart: it => block(breakable: false, above: 18pt, stack(spacing: 10pt, small(it.caption), columns(it.bars, 56pt, true))),
  fault: it => block(breakable: false, width: 100%, below: 18pt, {
    grid(
      columns: (1fr, 76pt), align: horizon,
      stack(spacing: 9pt, bold(it.name, size: 15.5pt), text(13pt, fill: colours.at(it.tone), it.rate)),
      if it.bars != () { stack(spacing: 4pt, columns(it.bars, 22pt, false), align(right, small(it.caption, size: 9pt))) },
    )
    if it.cause != "" { block(width: 100%, fill: rgb("#fdf0ee"), inset: 9pt, radius: 4pt, text(13pt, it.cause)) }
    block(text(13pt, it.quote) + " " + small(it.fixer, size: 13pt))
  }),
  standings: it => {
    let top = calc.max(0.001, ..it.rows.map(row => row.share))
    set text(13pt)
    block(breakable: false, grid(
      columns: (auto, 1fr, auto, auto, auto), column-gutter: 10pt, row-gutter: 12pt,
      align: (left + horizon, left + horizon, right, right, right),
      [], [], ..it.headers.map(small),
      ..it.rows.map(row => (
        row.name, rect(width: 0.8pt + 98% * row.share / top, height: 10pt, fill: pale),
        row.cells.first(), ..row.cells.slice(1).map(cell => small(cell, size: 13pt)),
      )).flatten(),
    ))
  },
  quotation: it => block(
    breakable: false, stroke: (left: 2.5pt + colours.at(it.tone)), inset: (left: 10pt, y: 3pt), above: 14pt,
    stack(spacing: 8pt, it.text, small(it.source)),
  ),
  footer: it => block(above: 26pt, small(it.text, size: 10.5pt)),
)

#let draw(it) = if it.kind == "section" {
  block(above: 26pt, below: 15pt, sticky: true, width: 100%, inset: (bottom: 8pt), stroke: (bottom: 0.6pt + rgb("#d5d9de")),
    bold(it.title, size: 17pt))
  it.blocks.map(draw).join()
} else { kinds.at(it.kind)(it) }

#json(bytes(sys.inputs.blocks)).map(draw).join()

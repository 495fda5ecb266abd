// Lists what would keep a reader from reading a page, whatever is on it.
doc => {
  const view = doc.defaultView, found = []
  const shown = selector => [...doc.querySelectorAll(selector)].filter(e => e.checkVisibility())
  const boxOf = e => e.getBoundingClientRect()
  const nameOf = e => `${e.localName} "${e.textContent.slice(0, 30)}"`
  const within = (box, room) => box.left >= room.left - 1 && box.right <= room.right + 1
  const page = boxOf(doc.documentElement)

  if (doc.documentElement.scrollWidth > view.innerWidth) found.push('the page scrolls sideways')
  if (view.performance.getEntriesByType('resource').length) found.push('the page fetches something')
  if (doc.querySelector('a, script')) found.push('a link or a script would not work in a notebook')

  for (const e of shown('main *')) {
    if (![...e.childNodes].some(node => node.nodeType == Node.TEXT_NODE && node.data.trim())) continue
    const size = parseFloat(view.getComputedStyle(e).fontSize) * (e.getScreenCTM ? e.getScreenCTM().a : 1)
    if (size < 10) found.push(`${nameOf(e)} is ${size} pixels high`)
    if (!e.closest('.drawing') && !within(boxOf(e), page)) found.push(`${nameOf(e)} is off the screen`)
  }
  for (const e of shown('.drawing')) {
    if (e.scrollWidth > e.clientWidth + 1 && e.getAttribute('tabindex') != '0') found.push('a picture scrolls, and Tab passes it')
  }
  for (const e of shown('textarea')) {
    if (e.scrollHeight > e.clientHeight + 1) found.push(`${nameOf(e)} is cut off`)
  }

  for (const figure of shown('figure')) {
    for (const mark of ['.cell.missed', '.cell.twice', '.cell.crashed', 'td.wrong']) {
      const marked = [...figure.querySelectorAll(mark)].filter(e => e.checkVisibility())
      if (marked.length && !marked.some(e => within(boxOf(e), boxOf(e.closest('.drawing'))))) found.push(`${mark} is out of view`)
    }
  }

  // A curve is taken as the straight lines between its control points, which is close and far quicker.
  function* pointsAlong(path) {
    const numbers = path.getAttribute('d').match(/-?[\d.]+/g).map(Number)
    for (let i = 0; i + 3 < numbers.length; i += 2) {
      const [x, y, nextX, nextY] = numbers.slice(i), length = Math.hypot(nextX - x, nextY - y)
      for (let at = 0; at < length; at += 3) yield [x + (nextX - x) * at / length, y + (nextY - y) * at / length]
    }
  }
  for (const svg of shown('svg')) {
    const texts = [...svg.querySelectorAll('text')].map(e => {
      const {x, y, width, height} = e.getBBox()
      return {e, box: {x, y, width, height}}
    })
    const holds = (box, x, y) => x > box.x && x < box.x + box.width && y > box.y + 2 && y < box.y + box.height - 2
    for (const path of svg.querySelectorAll('.arrow path')) {
      for (const [x, y] of pointsAlong(path)) {
        const crossed = texts.find(({box}) => holds(box, x, y))
        if (crossed) found.push(`an arrow runs through ${nameOf(crossed.e)}`)
      }
    }
    for (const {e, box} of texts) {
      const under = texts.find(other => other.e != e && holds(other.box, box.x + box.width / 2, box.y + box.height / 2))
      if (under) found.push(`${nameOf(e)} covers ${nameOf(under.e)}`)
    }
  }
  return [...new Set(found)]
}

<?xml version="1.0" encoding="UTF-8"?>
<articles>
  <title>All our stories</title>
  <article id="17">
    <headline>Harbour reopens in Málaga</headline>
    <published>2021-03-04</published>
    <body><p>The harbour reopened on Monday after a storm that sank two boats and kept the Northgate Ferry Company in port for a week.</p><p>Ms Zoë Quill said “trade is back”.</p></body>
  </article>
  <article id="18"><headline>Wheat rises</headline></article>
</articles>

<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE nitf SYSTEM "nitf-3-4.dtd">
<nitf>
  <head>
    <title>PORTS-Harbour</title>
    <docdata management-status="usable">
      <doc-id id-string="17" regsrc="EXW"/>
      <date.issue norm="20210304T093000+0100"/>
    </docdata>
  </head>
  <body>
    <body.head>
      <hedline><hl1>Harbour reopens in Málaga</hl1></hedline>
      <distributor>Example Wire</distributor>
    </body.head>
    <body.content>
      <p>The harbour reopened on Monday after a storm that sank two boats and kept the
         <org>Northgate Ferry Company</org> in port for a week.</p>
      <media media-type="image"><media-caption>A boat.</media-caption></media>
      <p>Ms Zoë Quill said “trade is back”.</p>
    </body.content>
  </body>
</nitf>

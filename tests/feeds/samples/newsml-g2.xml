<?xml version="1.0" encoding="UTF-8"?>
<newsMessage xmlns="http://iptc.org/std/nar/2006-10-01/">
  <itemSet>
    <newsItem guid="urn:newsml:example.org:20210304:boat">
      <itemMeta><itemClass qcode="ninat:picture"/></itemMeta>
      <contentMeta><description>A boat.</description></contentMeta>
    </newsItem>
    <newsItem guid="urn:newsml:example.org:20210304:17" version="2">
      <itemMeta>
        <itemClass qcode="ninat:text"/>
        <provider literal="Example Wire"/>
        <versionCreated>2021-03-04T09:30:00+01:00</versionCreated>
        <pubStatus qcode="stat:usable"/>
      </itemMeta>
      <contentMeta>
        <headline role="hld:subHeadline">After the storm</headline>
        <headline>Harbour reopens in Málaga</headline>
      </contentMeta>
      <contentSet>
        <inlineXML contenttype="application/xhtml+xml">
          <html xmlns="http://www.w3.org/1999/xhtml"><head><title>PORTS</title></head><body>
<p>The harbour reopened on Monday after a storm that sank two
boats and kept the Northgate Ferry Company in port for a week.
    Ms Zoë Quill said “trade is back”.</p>
          </body></html>
        </inlineXML>
      </contentSet>
    </newsItem>
  </itemSet>
</newsMessage>

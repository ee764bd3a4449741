<?xml version="1.0" encoding="UTF-8"?>
<NewsML Version="1.2">
  <NewsItem>
    <Identification>
      <NewsIdentifier>
        <ProviderId>example.org</ProviderId>
        <DateId>20210304</DateId>
        <NewsItemId>17</NewsItemId>
        <RevisionId PreviousRevision="1" Update="N">2</RevisionId>
      </NewsIdentifier>
    </Identification>
    <NewsManagement>
      <FirstCreated>20210304T080000+0100</FirstCreated>
      <ThisRevisionCreated>20210304T093000+0100</ThisRevisionCreated>
      <Status FormalName="Usable"/>
    </NewsManagement>
    <NewsComponent>
      <NewsLines><HeadLine>Harbour reopens in Málaga</HeadLine></NewsLines>
      <NewsComponent EquivalentsList="yes">
        <ContentItem>
          <MediaType FormalName="Text"/>
          <DataContent><![CDATA[<P>The harbour reopened on Monday after a storm that sank two boats and kept the Northgate Ferry Company in port for a week.</P><P>Ms Zoë Quill said “trade is back”.</P>]]></DataContent>
        </ContentItem>
        <ContentItem><DataContent>The same, in other words.</DataContent></ContentItem>
      </NewsComponent>
      <NewsComponent>
        <Role FormalName="Caption"/>
        <ContentItem><DataContent><p>A boat.</p></DataContent></ContentItem>
      </NewsComponent>
    </NewsComponent>
  </NewsItem>
</NewsML>

<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/">
  <channel>
    <title>Harbour notices</title>
    <link>https://harbour.example/</link>
    <description>Notices for small craft</description>
    <item>
      <title>Dredging at berths 4 &amp; 5</title>
      <link>https://harbour.example/notices/17</link>
      <guid isPermaLink="false">0017</guid>
      <pubDate>Tue, 05 Mar 2024 09:00:00 +0100</pubDate>
      <dc:creator>Harbour office</dc:creator>
      <category>works</category>
      <category>berths</category>
      <description><![CDATA[Depth is < 2 m until Friday.]]></description>
    </item>
    <item>
      <title>Fuel dock reopens</title>
      <link>https://harbour.example/notices/18</link>
      <pubDate>6 Mar 2024 14:30:00 GMT</pubDate>
      <description>Open daily from eight.</description>
    </item>
  </channel>
</rss>

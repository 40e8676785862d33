<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>tag:weather.example,2024:coast</id>
  <title>Coastal weather</title>
  <updated>2024-03-07T06:00:00Z</updated>
  <entry>
    <id>tag:weather.example,2024:coast/311</id>
    <title type="text">Gale warning</title>
    <link rel="enclosure" href="https://weather.example/311.png"/>
    <link href="https://weather.example/311"/>
    <updated>2024-03-07T07:00:00+01:00</updated>
    <author><name>Forecast desk</name></author>
    <category term="wind"/>
    <summary type="xhtml">
      <div xmlns="http://www.w3.org/1999/xhtml">South-west <b>force 8</b> by evening.</div>
    </summary>
  </entry>
</feed>

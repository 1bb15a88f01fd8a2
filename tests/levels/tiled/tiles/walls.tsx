<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="walls" tilewidth="32" tileheight="32" tilecount="4" columns="4">
 <image source="walls.ppm" trans="000000" width="128" height="32"/>
 <tile id="1">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="2" type="ramp">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,0 32,0 0,16"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="3">
  <objectgroup>
   <object id="1" x="0" y="16" width="31.9999" height="16"/>
  </objectgroup>
 </tile>
</tileset>

<?xml version="1.0" ?>
<template>
  <geoEventServices>
    <geoEventService name="Tides">
      <inputs>
        <input ref="in" label="feed"/>
      </inputs>
      <outputs>
        <output ref="out" label="layer"/>
      </outputs>
      <nodes>
        <node name="n2" label="Map">
          <processor uri="com.esri.ges.processor/FieldMapper/10.9.1">
            <properties>
              <property name="inputGeoEventDefinition" type="String">Slim</property>
              <property name="outputGeoEventDefinition" type="String">Layer</property>
              <property name="inputFields" type="String">Gauge,toDouble(Level) * 100,ReadAt,Site</property>
              <property name="outputFields" type="String">id,level,at,shape</property>
            </properties>
          </processor>
        </node>
        <node name="n1" label="Drop parts">
          <processor uri="com.esri.ges.processor/FieldReducer/10.9.1">
            <properties>
              <property name="fields" type="String">y, m, d</property>
              <property name="eventDefinitionName" type="String">Slim</property>
            </properties>
          </processor>
        </node>
        <node name="n0" label="Build date">
          <processor uri="com.esri.ges.processor/FieldCalculator/10.9.1">
            <properties>
              <property name="expression" type="String">valueOf(y) + '-' + substring(concat('00', valueOf(m)), length(valueOf(m)), length(valueOf(m)) + 2) + '-' + substring(concat('00', valueOf(d)), length(valueOf(d)), length(valueOf(d)) + 2) + 'T06:00Z'</property>
              <property name="resultDestination" type="String">New Field</property>
              <property name="newFieldName" type="String">ReadAt</property>
              <property name="newFieldType" type="String">Date</property>
              <property name="newGeoEventDefinitionName" type="String">Dated</property>
              <property name="existingFieldName" type="String">unused</property>
            </properties>
          </processor>
        </node>
      </nodes>
      <flow>
        <from ref="in">
          <to ref="n0"/>
        </from>
        <from ref="n0">
          <to ref="n1"/>
        </from>
        <from ref="n1">
          <to ref="n2"/>
        </from>
        <from ref="n2">
          <to ref="out"/>
        </from>
      </flow>
    </geoEventService>
  </geoEventServices>
  <geoEventDefinitions>
    <geoEventDefinition name="Raw">
      <fieldDefinitions>
        <fieldDefinition name="Gauge" type="String" cardinality="One">
          <fieldDefinitionTag>
            <name>TRACK_ID</name>
          </fieldDefinitionTag>
        </fieldDefinition>
        <fieldDefinition name="y" type="Integer" cardinality="One"/>
        <fieldDefinition name="m" type="Integer" cardinality="One"/>
        <fieldDefinition name="d" type="Integer" cardinality="One"/>
        <fieldDefinition name="Level" type="String" cardinality="One"/>
        <fieldDefinition name="Site" type="Geometry" cardinality="One">
          <fieldDefinitionTag>
            <name>GEOMETRY</name>
          </fieldDefinitionTag>
        </fieldDefinition>
      </fieldDefinitions>
    </geoEventDefinition>
    <geoEventDefinition name="Layer">
      <fieldDefinitions>
        <fieldDefinition name="objectid" type="String" cardinality="One"/>
        <fieldDefinition name="id" type="String" cardinality="One"/>
        <fieldDefinition name="level" type="Double" cardinality="One"/>
        <fieldDefinition name="at" type="Date" cardinality="One"/>
        <fieldDefinition name="shape" type="Geometry" cardinality="One"/>
      </fieldDefinitions>
    </geoEventDefinition>
  </geoEventDefinitions>
</template>

<?xml version="1.0" encoding="UTF-8"?>
<quiz>
<question type="category">
  <category><text>$course$/top/bpnn/{{ category }}</text></category>
</question>
{# Outside CDATA, Moodle's reader loses a space between an entity and a sign such as −. #}
{% for text in texts %}
<question type="cloze">
  <name><text>{{ title }}, variant {{ "%03d"|format(loop.index) }}</text></name>
  <questiontext format="html"><text><![CDATA[{{ text|safe }}]]></text></questiontext>
  <generalfeedback format="html"><text></text></generalfeedback>
  <penalty>0.3333333</penalty>
  <hidden>0</hidden>
</question>
{% endfor %}
</quiz>

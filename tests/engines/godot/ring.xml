<?xml version="1.0"?>
<bulletml type="vertical">
  <action label="top">
    <repeat>
      <times>12</times>
      <action><fire><direction type="sequence">30</direction><bullet/></fire></action>
    </repeat>
    <wait>30</wait>
  </action>
</bulletml>

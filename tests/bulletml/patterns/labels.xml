<!-- The last definition wins, each kind has its own labels, and a dangling reference may go unreached.
  frame 29: fired 4, live 4, x 979.12, y 645.84
  frame 59: fired 4, live 4, x 995.42, y 652.71
  frame 89: fired 4, live 4, x 1011.71, y 659.58
-->
<bulletml>
  <action label="x">
    <fire><direction type="absolute">10</direction><bullet/></fire>
  </action>
  <action label="top">
    <actionRef label="x"/>
    <fireRef label="x"/>
    <fire><direction type="absolute">70</direction><speed>1</speed><bullet label="y"/></fire>
    <actionRef label="wait"/>
    <actionRef label="3 Way!"/>
    <wait>5000</wait>
    <actionRef label="nowhere"/>
  </action>
  <action label="x">
    <fire><direction type="absolute">40</direction><bullet/></fire>
  </action>
  <fire label="x">
    <bullet/>
  </fire>
  <action label="wait">
    <wait>3</wait>
  </action>
  <action label="3 Way!">
    <fire><direction type="absolute">250</direction><bullet/></fire>
  </action>
</bulletml>

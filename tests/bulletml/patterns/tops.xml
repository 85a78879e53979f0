<!-- Each top has its own last direction, and the others still get the frame in which one vanishes.
  frame 29: fired 10, live 10, x 2366.27, y 1645.76
  frame 59: fired 10, live 10, x 2321.68, y 1707.15
  frame 89: fired 10, live 10, x 2277.08, y 1768.54
-->
<bulletml>
  <action label="top1">
    <fire><direction type="absolute">90</direction><bullet/></fire>
    <repeat>
      <times>9</times>
      <action>
        <wait>4</wait>
        <actionRef label="next"><param>20</param></actionRef>
      </action>
    </repeat>
  </action>
  <action label="topStop">
    <wait>12</wait>
    <vanish/>
    <fire><direction type="absolute">5</direction><bullet/></fire>
    <wait>1</wait>
    <fire><direction type="absolute">6</direction><bullet/></fire>
  </action>
  <action label="top2">
    <fire><direction type="absolute">270</direction><bullet/></fire>
    <repeat>
      <times>9</times>
      <action>
        <wait>3</wait>
        <actionRef label="next"><param>-7</param></actionRef>
      </action>
    </repeat>
  </action>
  <action label="next">
    <fire><direction type="sequence">$1</direction><bullet/></fire>
  </action>
</bulletml>

<!-- Actions and bullets may refer to themselves, and a reference to a top never returns.
  frame 29: fired 8, live 6, x 1524.72, y 1052.27
  frame 59: fired 22, live 14, x 3625.79, y 2651.09
  frame 89: fired 38, live 23, x 5895.12, y 4622.74
-->
<bulletml>
  <action label="top">
    <fire><direction type="absolute">120</direction><speed>2</speed><bulletRef label="split"><param>8</param></bulletRef></fire>
    <repeat>
      <times>3</times>
      <action>
        <actionRef label="again"><param>4</param></actionRef>
      </action>
    </repeat>
    <fire><direction type="absolute">0</direction><bullet/></fire>
  </action>
  <action label="again">
    <wait>$1</wait>
    <fire><direction type="absolute">200</direction><bullet/></fire>
    <wait>20</wait>
    <actionRef label="top"/>
    <fire><direction type="absolute">1</direction><bullet/></fire>
  </action>
  <bullet label="split">
    <action>
      <wait>$1</wait>
      <fire><direction type="relative">35</direction><speed>1</speed><bulletRef label="split"><param>$1+2</param></bulletRef></fire>
      <vanish/>
      <fire><direction type="relative">-35</direction><speed>1</speed><bullet/></fire>
    </action>
  </bullet>
</bulletml>

<!-- A top sees a later top's change a frame late, and a change outlives its top.
  frame 29: fired 6, live 6, x 1302.63, y 1003.58
  frame 59: fired 12, live 12, x 2477.12, y 1812.80
  frame 89: fired 12, live 12, x 2497.16, y 1646.49
-->
<bulletml>
  <action label="topShoot">
    <repeat>
      <times>12</times>
      <action>
        <fire><direction type="relative">10</direction><speed type="relative">0.5</speed><bullet/></fire>
        <wait>5</wait>
      </action>
    </repeat>
  </action>
  <action label="topMove">
    <changeDirection><direction type="sequence">6</direction><term>40</term></changeDirection>
    <changeSpeed><speed type="absolute">2</speed><term>20</term></changeSpeed>
    <wait>10</wait>
    <accel><horizontal type="relative">-1</horizontal><vertical type="relative">0.5</vertical><term>30</term></accel>
  </action>
  <action label="topBrake">
    <wait>15</wait>
    <changeSpeed><speed type="sequence">-0.0625</speed><term>8</term></changeSpeed>
  </action>
</bulletml>

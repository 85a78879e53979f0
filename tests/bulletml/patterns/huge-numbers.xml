<!-- Numbers saturate, and positions do not wrap.
  frame 29: fired 6, live 5, x 1427.24, y 837.66
  frame 59: fired 7, live 4, x 969.93, y 686.84
  frame 89: fired 8, live 4, x 970.63, y 722.01
-->
<bulletml>
  <action label="top">
    <fire><direction type="absolute">90</direction><speed>99999</speed><bullet/></fire>
    <fire><direction type="absolute">100</direction><speed>0.0000001</speed><bullet/></fire>
    <fire><direction type="absolute">36045</direction><speed>1</speed><bullet/></fire>
    <fire>
      <direction type="absolute">150</direction>
      <speed>1</speed>
      <bullet>
        <action>
          <accel><horizontal type="sequence">0.5</horizontal><vertical type="sequence">0</vertical><term>99999</term></accel>
        </action>
      </bullet>
    </fire>
    <repeat>
      <times>100000</times>
      <action>
        <fire><direction type="absolute">200</direction><bullet/></fire>
        <wait>25</wait>
      </action>
    </repeat>
  </action>
  <action label="topFlee">
    <wait>40</wait>
    <changeSpeed><speed type="absolute">100000</speed><term>1</term></changeSpeed>
  </action>
</bulletml>

<!-- With no last value a sequence aims at speed 1; after that it carries through references and changes.
  frame 29: fired 5, live 5, x 1208.80, y 888.27
  frame 59: fired 5, live 5, x 1228.51, y 981.88
  frame 89: fired 5, live 5, x 1248.22, y 1075.49
-->
<bulletml>
  <action label="top">
    <repeat>
      <times>3</times>
      <action>
        <actionRef label="step"/>
        <wait>2</wait>
      </action>
    </repeat>
    <changeDirection><direction type="absolute">100</direction><term>5</term></changeDirection>
    <fire><direction type="sequence">10</direction><speed type="sequence">0.25</speed><bullet/></fire>
    <fire><direction type="absolute">30</direction><speed>2</speed><bullet><direction type="sequence">15</direction><speed type="sequence">-0.5</speed></bullet></fire>
  </action>
  <action label="step">
    <fire><direction type="sequence">25</direction><speed type="sequence">0.5</speed><bullet/></fire>
  </action>
</bulletml>

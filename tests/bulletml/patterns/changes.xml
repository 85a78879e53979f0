<!-- Turns go the short way, a sequence is a rate, and a term of 1 or less lands in the next frame.
  frame 29: fired 3, live 3, x 756.03, y 581.06
  frame 59: fired 3, live 3, x 703.87, y 777.83
  frame 89: fired 3, live 3, x 627.40, y 1002.20
-->
<bulletml>
  <action label="top">
    <fire>
      <direction type="absolute">170</direction>
      <speed>1</speed>
      <bullet>
        <action>
          <changeDirection><direction type="relative">270</direction><term>20</term></changeDirection>
          <changeSpeed><speed type="relative">1</speed><term>0</term></changeSpeed>
          <wait>10</wait>
          <changeDirection><direction type="aim">5</direction><term>7</term></changeDirection>
        </action>
      </bullet>
    </fire>
    <fire>
      <direction type="absolute">100</direction>
      <speed>1</speed>
      <bullet>
        <action>
          <changeDirection><direction type="sequence">40</direction><term>30</term></changeDirection>
          <changeSpeed><speed type="sequence">0.03125</speed><term>9999</term></changeSpeed>
        </action>
      </bullet>
    </fire>
    <fire>
      <direction type="absolute">200</direction>
      <speed>2</speed>
      <bullet>
        <action>
          <changeDirection><direction type="sequence">10</direction><term>-3*$rank-1</term></changeDirection>
          <accel><horizontal type="sequence">0.0625</horizontal><vertical type="sequence">-0.03125</vertical><term>20</term></accel>
          <wait>30</wait>
          <accel><horizontal type="absolute">0</horizontal><vertical type="absolute">1</vertical><term>5</term></accel>
        </action>
      </bullet>
    </fire>
  </action>
</bulletml>

<!-- A bullet's actions run before its references, and its clock lags between them.
  frame 29: fired 4, live 4, x 859.94, y 692.66
  frame 59: fired 4, live 4, x 770.59, y 665.31
  frame 89: fired 4, live 4, x 681.25, y 637.95
-->
<bulletml>
  <action label="top">
    <fire>
      <direction type="absolute">150</direction>
      <speed>1</speed>
      <bullet>
        <actionRef label="late"><param>3</param></actionRef>
        <action>
          <fire><direction type="absolute">10</direction><bullet/></fire>
        </action>
        <action/>
        <action>
          <changeDirection><direction type="relative">90</direction><term>10</term></changeDirection>
          <changeSpeed><speed type="absolute">3</speed><term>12</term></changeSpeed>
          <accel><horizontal type="absolute">-1</horizontal><vertical type="absolute">0</vertical><term>9</term></accel>
          <wait>1</wait>
        </action>
        <action>
          <changeDirection><direction type="sequence">5</direction><term>8</term></changeDirection>
          <wait>9</wait>
          <fire><direction type="sequence">20</direction><bullet/></fire>
          <wait>2</wait>
        </action>
      </bullet>
    </fire>
  </action>
  <action label="late">
    <wait>$1</wait>
    <fire><direction type="absolute">300</direction><bullet/></fire>
    <changeSpeed><speed type="absolute">0.5</speed><term>6</term></changeSpeed>
  </action>
</bulletml>

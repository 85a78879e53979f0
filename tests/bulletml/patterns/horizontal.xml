<!-- Absolute directions turn by 90 degrees, and accel's axes turn with them.
  frame 29: fired 3, live 3, x 728.30, y 531.95
  frame 59: fired 3, live 3, x 740.71, y 567.46
  frame 89: fired 3, live 3, x 753.12, y 602.94
-->
<bulletml type="horizontal">
  <action label="top">
    <fire>
      <direction type="absolute">200</direction>
      <speed>1</speed>
      <bullet>
        <action>
          <accel><horizontal type="absolute">1</horizontal><vertical type="absolute">0.25</vertical><term>30</term></accel>
        </action>
      </bullet>
    </fire>
    <fire><direction type="aim">20</direction><bullet/></fire>
    <fire><direction type="relative">20</direction><bullet/></fire>
  </action>
</bulletml>

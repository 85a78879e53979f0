<!-- A reference to a nested element runs on into what follows it.
  frame 29: fired 5, live 5, x 1268.27, y 896.61
  frame 59: fired 9, live 9, x 2347.83, y 1863.28
  frame 89: fired 12, live 12, x 3205.52, y 2820.75
-->
<bulletml>
  <action label="outer">
    <action label="inner">
      <fire><direction type="absolute">100</direction><bullet/></fire>
    </action>
    <wait>4</wait>
    <fire><direction type="absolute">130</direction><bullet/></fire>
  </action>
  <action label="top">
    <actionRef label="inner"/>
    <fire>
      <direction type="absolute">160</direction>
      <speed>1</speed>
      <bullet>
        <action label="self">
          <wait>9</wait>
          <fire><direction type="relative">20</direction><bullet/></fire>
          <actionRef label="self"/>
          <fire><direction type="absolute">0</direction><bullet/></fire>
        </action>
      </bullet>
    </fire>
  </action>
</bulletml>

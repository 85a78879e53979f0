<!-- Counts truncate, a repeat runs at least once, and its body takes in its siblings.
  frame 29: fired 12, live 12, x 2984.57, y 1850.87
  frame 59: fired 12, live 12, x 3094.83, y 1772.34
  frame 89: fired 12, live 12, x 3205.10, y 1693.81
-->
<bulletml>
  <action label="top">
    <repeat>
      <times>2-4*$rank</times>
      <action>
        <fire><direction type="absolute">10</direction><bullet/></fire>
      </action>
    </repeat>
    <repeat>
      <times>2.9</times>
      <action>
        <fire><direction type="absolute">50</direction><bullet/></fire>
        <wait>0.9</wait>
      </action>
      <fire><direction type="absolute">80</direction><bullet/></fire>
      <wait>2.9</wait>
    </repeat>
    <wait>-3</wait>
    <repeat>
      <times>7/2*2</times>
      <action>
        <fire><direction type="sequence">360/7</direction><bullet/></fire>
        <wait>1+$rand</wait>
      </action>
    </repeat>
  </action>
</bulletml>

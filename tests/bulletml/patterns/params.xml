<!-- A missing param is 1, inline elements inherit the list, and a second negation does nothing.
  frame 29: fired 8, live 8, x 1972.86, y 1060.20
  frame 59: fired 8, live 8, x 2028.00, y 845.64
  frame 89: fired 8, live 7, x 1978.14, y 704.92
-->
<bulletml>
  <action label="top">
    <fireRef label="pair"><param>30+$rand*20</param><param>2</param></fireRef>
    <fireRef label="pair"/>
    <fire><direction type="absolute">-(-30)</direction><speed>2--1</speed><bullet/></fire>
    <fire><direction type="absolute">90 + -75</direction><speed>$4</speed><bullet/></fire>
  </action>
  <fire label="pair">
    <direction type="absolute">$1+$1</direction>
    <bulletRef label="seed"><param>$1*$2</param><param>$3</param></bulletRef>
  </fire>
  <bullet label="seed">
    <speed>$2/2</speed>
    <action>
      <wait>5</wait>
      <fire>
        <direction type="absolute">$1</direction>
        <speed>$2+$9</speed>
        <bullet>
          <action>
            <wait>5</wait>
            <fire><direction type="absolute">$1*2</direction><bullet/></fire>
          </action>
        </bullet>
      </fire>
    </action>
  </bullet>
</bulletml>
